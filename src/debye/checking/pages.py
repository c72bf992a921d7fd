"""Telling a page with no results from a login page, an error page, or one whose records the wrapper misses."""

import re

from debye.model.wording import quoted
from debye.wrapper.profile import Profile
from debye.wrapper.sighting import Signs

_REFUSAL = re.compile(
    r"(?:^|/ |\W )[45]\d\d\b|\b(?:error|denied|forbidden|captcha|unavailable|page not found|(?:sign|log) ?in)\b",
    re.IGNORECASE,
)
_FEWEST_LANDMARKS = 1 / 3
_NO_RESULTS_TEXT = 200
_A_SENTENCE = 60
_A_NOTICE = 600


def trouble_with(signs: Signs, records: int, profile: Profile, is_list: bool) -> tuple[str, str] | None:
    """The kind of finding, and what to say of such pages."""
    heading = f" ({quoted(signs.heading)})" if signs.heading else ""
    # Where records are all that a page has, a page with no results has nothing.
    has_frame = len(profile.landmarks) > 2 and max(profile.frame, signs.size) > _NO_RESULTS_TEXT
    is_stranger = has_frame and signs.landmarks < _FEWEST_LANDMARKS * len(profile.landmarks)
    # A full page may have a login box or a spinner too.
    is_slight = signs.size < (profile.frame if is_list else profile.frame / 2) + _A_NOTICE
    if is_slight and signs.has_password and not profile.has_password:
        return "page", f"asks for a password, so it is probably a login page{heading}"
    if is_slight and _REFUSAL.search(signs.heading) and (is_stranger or not records):
        return "page", f"is probably an error or login page{heading}"
    if records:
        return None
    if is_slight and signs.alert:
        return "page", f"is probably an error page, or was saved before it had loaded ({quoted(signs.alert)})"
    if is_stranger:
        return "template", f"has no records, and lacks most landmarks of the template{heading}"
    room = _A_SENTENCE if signs.has_a_list else 2 * profile.record_size + _NO_RESULTS_TEXT
    if is_list and signs.size > profile.frame + room:
        return "records", "has no records, but more content than a page with no results"
    if not is_list and not profile.empty_pages:
        return "records", f"has no record, where every page had one{heading}"
    return None
