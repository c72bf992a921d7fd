"""Filling in a form by its fields' names or labels."""

import re
from collections.abc import Iterator, Mapping
from unicodedata import normalize

from debye.collecting.form_owners import controls_by_form
from debye.collecting.form_requests import SUBMIT, request_for, sent_values, type_of
from debye.collecting.messages import Ask
from debye.model.errors import AgentError
from debye.pages.document import Document
from debye.pages.html import Element
from debye.pages.page import Page
from debye.pages.preparation import Preparation
from debye.pages.text import own_text, text_before, whole_text

_FIELDS = (
    "input[name]:not([type=submit i], [type=button i], [type=image i], [type=reset i]), select[name], textarea[name]"
)
_BOXES = ("checkbox", "radio")
_YES, _NO = ("yes", "true", "on"), ("no", "false", "off")
_NUMBER = re.compile(r"-?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?")
_TAKES = {
    "date": "a date such as 2024-03-05",
    "month": "a month such as 2024-03",
    "week": "a week such as 2024-W10",
    "time": "a time such as 14:30",
    "datetime-local": "a date and time such as 2024-03-05T14:30",
    "number": "a number such as 1299.5",
    "range": "a number on its scale",
}


def submission(page: Page, values: Mapping[str, str], encoding: str = "") -> Ask:
    """The first form that has all the fields, with its hidden and preset fields as they are.

    The page's tree is filled in, so a shared page is of no further use.
    """
    document = Document(page, Preparation(encoding=encoding, shadow_roots=True), places=True)
    form, controls = _form_with(values, document)
    buttons = [control for control in controls if control.matches(SUBMIT)]
    # If none is enabled, a script does that once the form is filled in.
    button = next(iter(_enabled(buttons) or buttons), None)
    for field, value in values.items():
        if (named := _named(controls, field, document))[0] in buttons:
            button = _chosen(named, field, value, document)
        else:
            _fill(named, field, value, document)
    return request_for(document, form, controls, button)


def _form_with(fields: Mapping[str, str], document: Document) -> tuple[Element, list[Element]]:
    forms = controls_by_form(document)
    for form, controls in forms.items():
        if all(_named(controls, field, document) for field in fields):
            return form, controls
    every = [control for controls in forms.values() for control in controls]
    names = dict.fromkeys(own.attr("name") or "" for own in every if own.matches(_FIELDS) and type_of(own) != "hidden")
    lacking = [field for field in fields if not _named(every, field, document)] or fields
    raise AgentError(
        f"No form on {document.page.url} has {', '.join(lacking)}. Its fields are {', '.join(names) or 'none'}."
    )


def _plain(text: str | None) -> str:
    return " ".join(normalize("NFC", text or "").casefold().strip(" :*…").split())


def _enabled(controls: list[Element]) -> list[Element]:
    return [control for control in controls if not control.matches(":disabled")]


def _labels(control: Element, document: Document) -> Iterator[str | None]:
    yield from (control.attr(name) for name in ("id", "aria-label", "placeholder", "title", "alt"))
    for label in document.tree.select("label"):
        if label is control.closest("label") or (label.attr("for") and label.attr("for") == control.attr("id")):
            yield from (whole_text(label), own_text(label))


def _named(controls: list[Element], field: str, document: Document) -> list[Element]:
    """Several if they share a name, as radio buttons do. A button is found by its name alone."""
    fields, wanted = [control for control in controls if control.matches(_FIELDS)], _plain(field)
    by_label = (
        (c for c in fields if wanted in map(_plain, _labels(c, document))),
        (c for c in fields if type_of(c) != "hidden" and _plain(text_before(c)) == wanted),
    )
    found = next((c for c in fields if _plain(c.attr("name")) == wanted), None)
    if found is None:
        labelled = [control for test in by_label for control in test]
        found = next(iter(_enabled(labelled) or labelled), None)
        if found is not None and type_of(found) not in _BOXES:
            return [found]
    if found is None:
        return [c for c in controls if c.matches(SUBMIT) and c.attr("name") and _plain(c.attr("name")) == wanted]
    return [control for control in fields if control.attr("name") == found.attr("name")]


def _fill(controls: list[Element], field: str, value: str, document: Document) -> None:
    if not (enabled := _enabled(controls)):
        raise AgentError(f"The field {field} is disabled, so a browser would not send it. Leave it out.")
    boxes, control = [own for own in controls if type_of(own) in _BOXES], enabled[-1]
    if type_of(control) == "password":
        raise AgentError(f"{field} is a password, which must not be kept in an agent. Give the cookies with --login.")
    if type_of(control) == "file":
        raise AgentError(f"The field {field} takes a file, and debye sends none. Leave it out.")
    if len(boxes) == 1 and boxes[0] in enabled and _plain(value) in (*_YES, *_NO, ""):
        boxes[0].checked = _plain(value) in _YES
    elif boxes:
        chosen = _chosen(boxes, field, value, document)
        for box in boxes:
            box.checked = box is chosen
    elif control.tag == "select":
        control.field_value = _chosen(control.select("option"), field, value, document).field_value
    else:
        control.field_value = value
        if value and (kind := type_of(control)) in _TAKES and not _is_kept(value, kind, sent_values(control)):
            raise AgentError(f"The field {field} takes {_TAKES[kind]}, not {value!r}.")


def _is_kept(value: str, kind: str, sent: list[str]) -> bool:
    """A browser empties a field of the wrong form, and moves a slider to its nearest step."""
    if kind == "range":
        return bool(_NUMBER.fullmatch(value)) and [float(value)] == list(map(float, sent))
    return any(sent)


def _chosen(choices: list[Element], field: str, value: str, document: Document) -> Element:
    def names(choice: Element) -> Iterator[str]:
        own = (choice.field_value, choice.attr("value"), whole_text(choice), choice.attr("label"))
        return (_plain(str(name)) for name in (*own, *_labels(choice, document)) if name)

    called = [(choice, name) for choice in choices for name in names(choice)]
    found = [choice for wanted in _spellings(value) for choice, name in called if name == wanted]
    if enabled := _enabled(found):
        return enabled[0]
    offered = ", ".join(whole_text(choice) or choice.attr("value") or "on" for choice in _enabled(choices)[:20])
    lack = f"has disabled the choice {value!r}" if found else f"has no choice {value!r}"
    raise AgentError(f"The field {field} {lack}. It has {offered or 'none'}.")


def _spellings(value: str) -> list[str]:
    """A spreadsheet turns "yes" into TRUE, and "5.0" into 5."""
    plain = _plain(value)
    return [plain, *(_YES if plain in _YES else _NO if plain in _NO else [f"{plain}.0"])]
