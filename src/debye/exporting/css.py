"""Reading a CSS selector, and writing it as CSS that parsel's cssselect takes, in older releases too."""

import re
from typing import NamedTuple

_ESCAPE = r"\\(?:[0-9a-fA-F]{1,6}[ \t\n\r\f]?|[^\n\r\f])"
_NAME = rf"(?:[-\w]|[^\0-\x7f]|{_ESCAPE})+"
_SPACE = r"[ \t\n\r\f]*"
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_TAG = re.compile(rf"\*|{_NAME}")
_NAMED = re.compile(rf"([.#:])({_NAME})(\(?)")
_ATTRIBUTE = re.compile(
    rf"\[{_SPACE}({_NAME}){_SPACE}(?:([~|^$*]?=){_SPACE}({_STRING}|{_NAME}){_SPACE}([iIsS]?){_SPACE})?\]", re.DOTALL
)
_COMBINATOR = re.compile(rf"{_SPACE}([>+~,)]|\Z)?{_SPACE}")
_LOGICAL = ("is", "where", "not", "has")
PLAIN_NAME = re.compile(r"[a-zA-Z_][-\w]*", re.ASCII)


class UnexportableError(Exception):
    """Its message names the thing, to follow "Cannot export"."""


class Simple(NamedTuple):
    """A class (.), an id (#), an attribute ([) or a pseudo-class (:), and how the selector spells it."""

    sign: str
    name: str
    source: str
    operator: str = ""
    value: str = ""
    flag: str = ""
    arguments: tuple["Chain", ...] = ()


class Step(NamedTuple):
    """The `combinator` joins it to the step before. It is a space for a descendant, and for the first step."""

    combinator: str
    tag: str
    simples: tuple[Simple, ...]


Chain = tuple[Step, ...]


def parse(selector: str) -> tuple[Chain, ...]:
    chains, at = _chains(selector, 0)
    if at < len(selector):
        raise UnexportableError(f"the selector {selector!r}")
    return chains


def _chains(selector: str, at: int) -> tuple[tuple[Chain, ...], int]:
    """Up to the end, or to just past a closing bracket."""
    chains: list[Chain] = []
    steps: list[Step] = []
    while True:
        joint = _COMBINATOR.match(selector, at)
        assert joint
        if joint[1] in (",", ")", ""):
            if not steps:
                raise UnexportableError(f"the selector {selector!r}")
            chains.append(tuple(steps))
            steps, at = [], joint.end()
            if joint[1] != ",":
                return tuple(chains), joint.end(1)
            continue
        tag, simples, at = _compound(selector, joint.end())
        if at == joint.end() or (steps and not joint[0]):
            raise UnexportableError(f"the selector {selector!r}")
        steps.append(Step(joint[1] or " ", tag, simples))


def _compound(selector: str, at: int) -> tuple[str, tuple[Simple, ...], int]:
    tag, simples = "*", []
    if found := _TAG.match(selector, at):
        tag, at = _unescaped(found[0]).lower(), found.end()
    while found := _ATTRIBUTE.match(selector, at) or _NAMED.match(selector, at):
        start, at = at, found.end()
        if found.re is _ATTRIBUTE:
            name, operator, value, flag = found.groups("")
            value = _unescaped(value[1:-1] if value.startswith(("'", '"')) else value)
            simples.append(Simple("[", _unescaped(name).lower(), found[0], operator, value, flag.lower()))
            continue
        name, value = _unescaped(found[2]), ""
        name = name.lower() if found[1] == ":" else name
        arguments: tuple[Chain, ...] = ()
        if found[3] and name in _LOGICAL:
            arguments, at = _chains(selector, at)
        elif found[3]:
            value = selector[at:].partition(")")[0]
            at += len(value) + 1
        simples.append(Simple(found[1], name, selector[start:at], value=value, arguments=arguments))
    return tag, tuple(simples), at


def _unescaped(text: str) -> str:
    def sign(escape: re.Match[str]) -> str:
        if not re.match("[0-9a-fA-F]", escape[0][1]):
            return escape[0][1].strip("\n")
        code = int(escape[0][1:], 16)
        return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd"

    return re.sub(rf"{_ESCAPE}|\\\n", sign, text)


def all_steps(chains: tuple[Chain, ...]) -> list[Step]:
    """Those inside pseudo-classes too."""
    steps = [step for chain in chains for step in chain]
    return steps + [inner for step in steps for simple in step.simples for inner in all_steps(simple.arguments)]


def portable(chains: tuple[Chain, ...]) -> list[Chain] | None:
    """Alternatives in CSS of level 3, if there are such. cssselect lacks or mistakes much of the rest."""
    expanded = [own for chain in chains for own in _without_is(chain)]
    return expanded if all(_is_portable(step) for chain in expanded for step in chain) else None


def spelled(*chains: Chain) -> str:
    return ", ".join("".join(map(_spelled, chain)).strip(" ") for chain in chains)


def _without_is(chain: Chain) -> list[Chain]:
    """`a:is(.b, .c > .d)` is `a.b, .c > a.d`."""
    *earlier, last = chain
    choice = next((one for one in last.simples if one.sign == ":" and one.name in ("is", "where")), None)
    if choice is None or any((earlier and own[1:]) or own[-1].tag not in ("*", last.tag) for own in choice.arguments):
        return [chain]
    rest = tuple(one for one in last.simples if one is not choice)
    return [
        (*earlier, *own[:-1], Step((own[-1] if own[1:] else last).combinator, last.tag, rest + own[-1].simples))
        for own in choice.arguments
    ]


def _is_portable(step: Step) -> bool:
    return (step.tag == "*" or bool(PLAIN_NAME.fullmatch(step.tag))) and all(
        _is_level_3(simple, step.tag) for simple in step.simples
    )


def _is_level_3(simple: Simple, tag: str) -> bool:
    if simple.flag or re.search(
        r"\\[^:./@\[\]]|[^ -~]|^[.#]-[-\d]|^[.#]-$", simple.source if simple.sign != "[" else ""
    ):
        return False
    if simple.sign == "[":
        is_spelled_plainly = simple.source.isprintable() and "\\" not in simple.source
        return is_spelled_plainly and bool(PLAIN_NAME.fullmatch(simple.name))
    if simple.sign != ":":
        return True
    if simple.name == "not" and len(steps := all_steps(simple.arguments)) == 1:
        own = steps[0].simples
        return len(own) + (steps[0].tag != "*") == 1 and _is_portable(steps[0])
    return simple.name.endswith("-child") or (simple.name.endswith("-of-type") and tag != "*")


def _spelled(step: Step) -> str:
    compound = "".join(simple.source for simple in step.simples)
    joint = " " if step.combinator == " " else f" {step.combinator} "
    return joint + (compound if compound and step.tag == "*" else step.tag + compound)
