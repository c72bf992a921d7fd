"""The expression that gives a column's value: its patterns' selectors, conditions, readings and cuts."""

import re
from collections.abc import Sequence

from debye.exporting import css
from debye.exporting.code import Code, Group, affixed, call, either, generator, is_free, literal
from debye.exporting.css import UnexportableError
from debye.exporting.queries import Queries, Scope
from debye.wrapper.conditions import Condition
from debye.wrapper.cuts import After, Before, Cut, Lines, Match, Only, Pieces, Words
from debye.wrapper.patterns import Column, Pattern

_READERS = {
    "text": "text",
    "lines": "lines",
    "first line": "first_line",
    "own text": "own_text",
    "next text": "next_text",
    "rest of line": "rest_of_line",
    "section": "section_after",
}
_FACTS = {
    "label": "text_before",
    "after": "text_before",
    "before": "text_after",
    "header": "header_of",
    "headers": "headers_above",
    "side": "headers_beside",
    "column": "column_of",
}
_LABEL_REACH = 80
_SHAPE_PARTS = {"9": r"\d+", "a": r"[^\W\d_]+"}


class Cells:
    def __init__(self, queries: Queries) -> None:
        self._queries = queries

    def value(self, column: Column, scope: Scope) -> Code:
        """Of a column that is not carried, and without its witness."""
        if column.joined:
            return call('" ".join', self.values(column, scope))
        if column.many:
            return self.values(column, scope)
        return either([self._taken(pattern, scope, is_list=False) for pattern in column.patterns] or ["None"])

    def values(self, column: Column, scope: Scope) -> Code:
        if len(column.patterns) == 1 and not (column.once and any(map(_gives_several, column.patterns[0].cut))):
            return affixed("", self._taken(column.patterns[0], scope, is_list=True), "[:1]" * column.once)
        return call("values_in", affixed("", self.in_page_order(column, scope), "[:1]" * column.once))

    def in_page_order(self, column: Column, scope: Scope) -> Code:
        rules = []
        for pattern in column.patterns:
            node = _variable(pattern)
            value, loops = _cut(pattern, node)
            texts = " ".join([value, *loops])
            rules.append(generator(f"({node}, [{texts}])", *self._loop(pattern, scope)))
        return call("in_page_order", *rules)

    def starts(self, patterns: Sequence[Pattern], scope: Scope) -> Code | None:
        """The nodes in page order, if one query or comprehension gives them."""
        if not any(pattern.where for pattern in patterns):
            return self._queries.query(", ".join(pattern.select for pattern in patterns), scope).on(scope)
        return None if patterns[1:] else Group("[", [_variable(patterns[0]), *self._loop(patterns[0], scope)], "]", "")

    def _taken(self, pattern: Pattern, scope: Scope, is_list: bool) -> Code:
        if pattern == Pattern(pattern.select):
            return call("all_texts" if is_list else "first_text", self._queries.query(pattern.select, scope).on(scope))
        return call("every" if is_list else "first", self._texts(pattern, scope))

    def _texts(self, pattern: Pattern, scope: Scope) -> Code:
        query, name = self._queries.query(pattern.select, scope), pattern.read[1:].lower()
        if not pattern.where and not pattern.cut:
            if pattern.read in _READERS:
                return call("map", _READERS[pattern.read], query.on(scope))
            is_selector = scope.table is not None or scope.variable == "page"
            if is_selector and css.PLAIN_NAME.fullmatch(name) and (query.method == "xpath" or "," not in query.text):
                ending = f"/@{name}" if query.method == "xpath" else f"::attr({name})"
                if not query.text.endswith(" *"):
                    return f"{query._replace(text=query.text + ending).on(scope)}.getall()"
        value, loops = _cut(pattern, _variable(pattern))
        return generator(value, *self._loop(pattern, scope), *loops)

    def _loop(self, pattern: Pattern, scope: Scope) -> list[str]:
        node = _variable(pattern)
        tests = [self._test(condition, pattern.read, node) for condition in pattern.where]
        clauses = [f"{'and' if number else 'if'} {test}" for number, test in enumerate(tests)]
        return [f"for {node} in {self._queries.query(pattern.select, scope).on(scope)}", *clauses]

    def _test(self, condition: Condition, read: str, node: str) -> str:
        test, wanted, negation = condition.test, literal(condition.text), "not " * condition.negated
        if test in _FACTS or test in ("inside", "under"):
            comparison = {"after": "ends_with", "before": "starts_with"}.get(test, "same")
            if test == "column" and condition.text.isdecimal():
                return f"column_of({node}) {'!=' if negation else '=='} {wanted}"
            return (
                f"{negation}{'similar' if condition.inflected else comparison}({self._fact(condition, node)}, {wanted})"
            )
        text = _read(read, node)
        if test == "kind":
            text = f"kind_of({text})"
        if test in ("is", "kind"):
            return f"{text} {'!=' if negation else '=='} {wanted}"
        if test == "contains":
            return f"{wanted} {negation}in {f'padded({text})' if _touches_edge(condition.text) else text}"
        if test == "ends":
            return f"{negation}{f'padded({text})[:-1]' if condition.text[:1] == ' ' else text}.endswith({wanted})"
        if read == "text":
            text = f"first_words({node})" + f"[:{_LABEL_REACH}]" * (len(condition.text) > _LABEL_REACH)
        elif condition.text.endswith(" "):
            text = f"padded({text})[1:]"
        return f"{negation}{text}.startswith({wanted})"

    def _fact(self, condition: Condition, node: str) -> str:
        if condition.test == "inside":
            return f"first_words(*{self._queries.closest(condition.select).on(Scope(node))})[:{_LABEL_REACH}]"
        if condition.test == "under":
            query = self._queries.query(condition.select)
            return f"heading({node}, page.{query.method}, {literal(query.text)})"
        return f"{_FACTS[condition.test]}({node})"


def _variable(pattern: Pattern) -> str:
    tags = {chain[-1].tag for chain in css.parse(pattern.select)}
    tag = tags.pop()
    return tag if not tags and re.fullmatch("[a-z][a-z0-9]*", tag) and is_free(tag) else "node"


def _read(read: str, node: str) -> str:
    return f"{_READERS[read]}({node})" if read in _READERS else f"attribute({node}, {literal(read[1:].lower())})"


def _touches_edge(mark: str) -> bool:
    return mark.startswith(" ") or mark.endswith(" ")


def _marks(cut: Cut) -> Sequence[str]:
    if isinstance(cut, After | Before):
        return [cut.mark]
    return cut.separators if isinstance(cut, Pieces) else [cut.shape] if isinstance(cut, Match) else []


def _gives_several(cut: Cut) -> bool:
    return isinstance(cut, Pieces) or (isinstance(cut, Match) and not cut.nth)


def _cut(pattern: Pattern, node: str) -> tuple[str, list[str]]:
    """The value, and the loops over the pieces that it is cut from."""
    value, loops = _read(pattern.read, node), list[str]()
    if any(_touches_edge(mark) for cut in pattern.cut for mark in _marks(cut)):
        value = f"padded({value})"
    for number, cut in enumerate(pattern.cut):
        function, *arguments = _step(cut, pattern.cut[:number])
        value = str(call(function, value, *arguments))
        if _gives_several(cut):
            piece = f"piece{len(loops) + 1 if loops else ''}"
            loops.append(f"for {piece} in {value}")
            value = piece
    return value, loops


def _step(cut: Cut, earlier: Sequence[Cut]) -> list[str]:
    """A helper, and its arguments after the text."""
    match cut:
        case After() | Before():
            side = "after" if isinstance(cut, After) else "before"
            options = [f"nth={cut.nth}"] * (cut.nth != 1)
            options += [f"{name}=True" for name in ("optional", "inclusive") if getattr(cut, name)]
            return ["cut", literal(side), literal(cut.mark), *options] if options else [side, literal(cut.mark)]
        case Words() | Lines():
            return ["words" if isinstance(cut, Words) else "some_lines", str(cut.first), str(cut.last)]
        case Pieces():
            return ["pieces", *map(literal, sorted(cut.separators, key=len, reverse=True))]
        case Match():
            options = [str(cut.nth)] * (cut.nth not in (0, 1))
            options += [f"behind={literal(sign)}" for sign in _behind(earlier)]
            return ["find" if cut.nth else "find_all", _expression(cut.shape), *options]
        case Only():
            raise UnexportableError("the cut `only`, which is for plain text")


def _expression(shape: str) -> str:
    if shape == "number":
        return "NUMBER"
    # Possessive, as the wrapper's are, only where a run could otherwise give back to what follows it.
    parts = [
        _SHAPE_PARTS[sign] + "+" * following.isalnum() * (following not in _SHAPE_PARTS or following == sign)
        if sign in _SHAPE_PARTS
        else re.escape(sign)
        if sign in r"\.^$*+?{}[]|()"
        else sign
        for sign, following in zip(shape, f"{shape[1:]} ", strict=True)
    ]
    expression = {"9": r"(?<!\d)", "a": r"(?<![^\W\d_])"}.get(shape[0], "") + "".join(parts)
    return f'r"{expression}"' if expression.isprintable() and '"' not in expression else literal(expression)


def _behind(earlier: Sequence[Cut]) -> str:
    """A match looks at the sign before it, even if an earlier cut took that off. Empty if it cannot matter."""
    cuts = [cut for cut in earlier if not isinstance(cut, Before | Words | Lines)]
    if not cuts:
        return ""
    last = cuts[-1]
    if isinstance(last, After) and last is earlier[-1] and not last.optional and not last.inclusive:
        return last.mark[-1] if re.match(r"[\w-]", last.mark[-1]) else ""
    for cut in cuts:
        at = 0 if isinstance(cut, After) and cut.inclusive else -1
        if isinstance(cut, Match) or any(
            re.match(r"[\w-]" if at else r"[-+\u2212\w]", mark[at]) for mark in _marks(cut)
        ):
            raise UnexportableError("the cut `match` after a cut that may end inside a word")
    return ""
