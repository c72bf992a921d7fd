"""Refusing a fetched page that is a notice, so that it neither passes for a page with no results nor is used again."""

import re

from debye.checking.pages import trouble_with
from debye.collecting.leads import Leads
from debye.collecting.notices import NOTHING_FOUND, TROUBLE
from debye.collecting.supply import Supply
from debye.model.errors import PageError
from debye.model.wording import quoted
from debye.pages.page import Page
from debye.wrapper.extractor import Extractor, Outcome

_ERROR_KEY = re.compile(r"(?:^|\.)(?:error|fault|exception)(?:s|_?(?:message|msg|code))?(?:$|[.[])", re.IGNORECASE)
_FAILED = re.compile(r"error|fail(?:ed|ure)?|busy", re.IGNORECASE)
_VALUES_IN_A_NOTICE, _FEW_VALUES = 20, 5


def data_trouble(leads: Leads, *, may_have_content: bool = False) -> str:
    """What shows that JSON or XML is an error message. The values in its lists are content."""
    texts = leads.values.texts
    said = [(key, text) for key, own in texts.items() for text in own if text]
    most = _FEW_VALUES if may_have_content else _VALUES_IN_A_NOTICE
    if len(said) > most or any(NOTHING_FOUND.search(text) for _, text in said):
        return ""
    for key, text in said:
        is_error = _ERROR_KEY.search(key) and text not in ("0", "false", "null")
        is_outer = "[]" not in key and key.count(".") < 2 and len(texts[key]) == 1
        is_failure = (key, text) in (("ok", "false"), ("success", "false")) or _FAILED.fullmatch(text)
        if is_error or (is_outer and (is_failure or TROUBLE.search(text))):
            return f"has {quoted(text[:80])} as its {key}"
    return ""


class Vetter:
    """For the pages of one role. The latest that had something shows what the site's real pages are like."""

    def __init__(self, supply: Supply, extractor: Extractor | None = None, encoding: str = "") -> None:
        self._supply, self._extractor = supply, extractor
        self._encoding = extractor.contents.encoding if extractor else encoding
        self._real: Leads | None = None
        # Whether any page had something, or said that there is nothing.
        self.has_answer = False

    def __call__(self, page: Page) -> Outcome:
        """With no wrapper, the outcome has no records."""
        leads = Leads(page, self._encoding)
        try:
            outcome = self._extractor(leads.page) if self._extractor else Outcome(page.name, [], page.url)
        except PageError:
            self._supply.forget(page)
            raise
        if not self._extractor:
            self._check_unread(leads)
        elif self._fails_its_check(outcome, self._extractor):
            self._supply.forget(page)
            self.has_answer = True
        else:
            self.check(leads, bool(outcome.records))
        return outcome

    def _fails_its_check(self, outcome: Outcome, extractor: Extractor) -> bool:
        """Then the run's watch will say so."""
        contents = extractor.contents
        return bool(contents.profile and trouble_with(outcome, contents.profile, bool(contents.records.starts)))

    def check(self, leads: Leads, has_something: bool) -> None:
        if has_something:
            self._real, self.has_answer = leads, True
            return
        # It may be a notice in words that we do not know, so a rerun asks for it again.
        self._supply.forget(leads.page)
        if leads.syntax:
            self._refuse(leads, data_trouble(leads))
            self.has_answer = True
        else:
            real = self._real.wording if self._real and not self._real.syntax else None
            self._refuse(leads, leads.wording.trouble(real) or leads.wording.strangeness(real))
            self.has_answer |= leads.wording.says_nothing_found(real)

    def _check_unread(self, leads: Leads) -> None:
        """Nothing says what the page should hold, and a sitemap may well list the login page."""
        self.has_answer = True
        if leads.syntax:
            self._refuse(leads, data_trouble(leads, may_have_content=True))
        elif not leads.wording.has_password or self._supply.was_redirected(leads.page):
            real = self._real.wording if self._real else None
            self._refuse(leads, leads.wording.trouble(real, may_have_content=True))
            self._real = leads

    def _refuse(self, leads: Leads, trouble: str) -> None:
        if trouble:
            self._supply.forget(leads.page)
            raise PageError(f"{leads.url} {trouble}, so it is not the page that was asked for.")
