"""A CSS selector as XPath 1.0. Combinators become tests on the way up, so it may be asked from inside a record."""

import re
from string import ascii_lowercase, ascii_uppercase

from debye.exporting.css import PLAIN_NAME, Chain, Simple, Step, UnexportableError

_BACK = {" ": "ancestor::", ">": "parent::", "~": "preceding-sibling::", "+": "preceding-sibling::*[1]/self::"}
_ON = {" ": "descendant::", ">": "", "~": "following-sibling::", "+": "following-sibling::*[1]/self::"}
_RANK = re.compile(r"(first|last|only|nth|nth-last)-(child|of-type)")
_SERIES = re.compile(r"(?:([-+]?)(\d*)n)?([-+]?\d+)?")
_OUTSIDE_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def quoted(text: str) -> str:
    """XPath has no escapes."""
    if _OUTSIDE_XML.search(text):
        raise UnexportableError(f"the control character in {text!r}, which XPath cannot hold")
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    parts = filter(None, re.split("('+)", text))
    return f"concat({', '.join(map(quoted, parts))})"


class Translator:
    """Unless it is `standard`, it uses parsel's `has-class`."""

    def __init__(self, standard: bool) -> None:
        self._standard = standard

    def node_test(self, chains: tuple[Chain, ...]) -> str:
        """What follows an axis, such as `a[parent::h3]`."""
        if len(chains) > 1:
            return f"*[{self._any(chains)}]"
        return self._step(chains[0][-1], *self._way_back(chains[0]))

    def _way_back(self, chain: Chain) -> list[str]:
        return [_BACK[chain[-1].combinator] + self.node_test((chain[:-1],))] if chain[1:] else []

    def _step(self, step: Step, *more: str) -> str:
        tests = [*self._tests(step), *more]
        if step.tag != "*" and not PLAIN_NAME.fullmatch(step.tag):
            return "*" + "".join(f"[{test}]" for test in (_is_a(step.tag), *tests))
        return step.tag + "".join(f"[{test}]" for test in tests)

    def _any(self, chains: tuple[Chain, ...]) -> str:
        options = []
        for chain in chains:
            tag = [_is_a(chain[-1].tag)] if chain[-1].tag != "*" else []
            tests = [*tag, *self._tests(chain[-1]), *self._way_back(chain)]
            options.append(" and ".join(f"({one})" if " or " in one else one for one in tests) or "true()")
        return " or ".join(options)

    def _tests(self, step: Step) -> list[str]:
        return [self._test(simple, step.tag) for simple in step.simples]

    def _test(self, simple: Simple, tag: str) -> str:
        match simple.sign, simple.name:
            case ".", name if not self._standard and name.split() == [name]:
                return f"has-class({quoted(name)})"
            case ".", name:
                return _compared("@class", "~=", name)
            case "#", name:
                return f"@id = {quoted(name)}"
            case "[", name:
                subject, value = attribute(name), simple.value
                if simple.flag == "i" and value:
                    subject = f"translate({subject}, '{ascii_uppercase}', '{ascii_lowercase}')"
                    value = value.translate(str.maketrans(ascii_uppercase, ascii_lowercase))
                return _compared(subject, simple.operator, value)
            case _, "is" | "where":
                return self._any(simple.arguments)
            case _, "not":
                return f"not({self._any(simple.arguments)})"
            case _, "has":
                paths = ("/".join(_ON[one.combinator] + self._step(one) for one in own) for own in simple.arguments)
                return " or ".join(paths)
            case _, "root":
                return "not(parent::*)"
            case _, "empty":
                return "not(* | text()[normalize-space()])"
        return _rank(simple, tag)


def attribute(name: str) -> str:
    return f"@{name}" if PLAIN_NAME.fullmatch(name) else f"@*[name() = {quoted(name)}]"


def _is_a(tag: str) -> str:
    return f"self::{tag}" if PLAIN_NAME.fullmatch(tag) else f"name() = {quoted(tag)}"


def _compared(subject: str, operator: str, value: str) -> str:
    text = quoted(value)
    if operator in ("", "="):
        return f"{subject} = {text}" if operator else subject
    if operator == "|=":
        return f"{subject} = {text} or starts-with({subject}, {quoted(f'{value}-')})"
    if not value or (operator == "~=" and re.search("[ \t\n\r]", value)):
        return "false()"
    return {
        "~=": f"contains(concat(' ', normalize-space({subject}), ' '), {quoted(f' {value} ')})",
        "^=": f"starts-with({subject}, {text})",
        "*=": f"contains({subject}, {text})",
        "$=": f"substring({subject}, string-length({subject}) - {len(value) - 1}) = {text}",
    }[operator]


def _rank(simple: Simple, tag: str) -> str:
    spelled = "".join(simple.value.lower().split())
    named, series = _RANK.fullmatch(simple.name), _SERIES.fullmatch({"odd": "2n+1", "even": "2n"}.get(spelled, spelled))
    if not named or not series or (named[2] == "of-type" and not PLAIN_NAME.fullmatch(tag)):
        raise UnexportableError(f"the selector {simple.source!r}")
    kin = "*" if named[2] == "child" else tag
    earlier, later = f"preceding-sibling::{kin}", f"following-sibling::{kin}"
    if not named[1].startswith("nth"):
        absent = {"first": earlier, "last": later, "only": f"{earlier} | {later}"}[named[1]]
        return f"not({absent})"
    count = f"count({earlier if named[1] == 'nth' else later})"
    stride, passed = 0 if series[1] is None else int(series[1] + (series[2] or "1")), int(series[3] or 0) - 1
    if not stride:
        return f"{count} = {passed}"
    return f"{count} {'>=' if stride > 0 else '<='} {passed} and {count} mod {abs(stride)} = {passed % abs(stride)}"
