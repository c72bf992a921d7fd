"""Telling a page with no results from a login page, an error page, or one whose records the wrapper misses."""

import re

from debye.checking.findings import Finding
from debye.model.wording import quoted
from debye.wrapper.extractor import Outcome
from debye.wrapper.profile import Profile

_REFUSAL = re.compile(
    r"(?:^|/ |\W )[45]\d\d\b|\b(?:error|denied|forbidden|captcha|unavailable|page not found"
    r"|busy|maintenance|(?:sign|log) ?in)\b",
    re.IGNORECASE,
)
_FEWEST_LANDMARKS = 1 / 3
_NO_RESULTS_TEXT = 200
_A_SENTENCE = 60
_A_NOTICE = 600


def loses_records(finding: Finding) -> bool:
    """The other kinds are about the values of records that were found."""
    return finding.kind in ("page", "template", "records")


def trouble_with(outcome: Outcome, profile: Profile, is_list: bool) -> tuple[str, str] | None:
    """The kind of finding, and what to say of such pages."""
    if not (sighting := outcome.sighting) or not (signs := sighting.signs):
        return None
    # A notice has a heading too, which a rule may take for a title.
    usual = [name for name, column in profile.columns.items() if column.is_always_filled and name in sighting.counts]
    lacking = sum(not sighting.counts[name][1] for name in usual)
    records, is_whole = len(outcome.records), bool(outcome.records) and 2 * lacking < max(1, len(usual))
    heading = f" ({quoted(signs.heading)})" if signs.heading else ""
    # Where records are all that a page has, a page with no results has nothing.
    has_frame = len(profile.landmarks) > 2 and max(profile.frame, signs.size) > _NO_RESULTS_TEXT
    is_stranger = has_frame and signs.landmarks < _FEWEST_LANDMARKS * len(profile.landmarks)
    # A full page may have a login box or a spinner too.
    is_slight = signs.size < (profile.frame if is_list else profile.frame / 2) + _A_NOTICE
    if is_slight and signs.has_password and not profile.has_password:
        return "page", f"asks for a password, so it is probably a login page{heading}"
    if is_slight and _REFUSAL.search(signs.heading) and (is_stranger or not is_whole):
        return "page", f"is probably an error or login page{heading}"
    is_bare = len(profile.landmarks) > 2 and not signs.landmarks and signs.size < _NO_RESULTS_TEXT
    if is_slight and signs.alert and (is_bare or not is_whole):
        return "page", f"is probably an error page, or was saved before it had loaded ({quoted(signs.alert)})"
    if is_bare and profile.frame and not is_whole and (records or not signs.size):
        return "page", f"is all but empty{heading}"
    if records:
        return None
    # A page with no results keeps nearly all of its site's frame.
    if is_stranger or (has_frame and signs.has_a_list and 2 * signs.landmarks <= len(profile.landmarks)):
        return "template", f"has no records, and lacks most landmarks of the template{heading}"
    room = _A_SENTENCE if signs.has_a_list else 2 * profile.record_size + _NO_RESULTS_TEXT
    if is_list and signs.size > profile.frame + room:
        return "records", "has no records, but more content than a page with no results"
    if not is_list and not profile.empty_pages:
        return "records", f"has no record, where every page had one{heading}"
    return None
