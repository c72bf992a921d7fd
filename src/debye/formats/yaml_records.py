"""Examples as YAML. Every scalar but null is text, so that `no`, `010` and `9.90` stay as they were typed."""

from typing import Any

import yaml

from debye.formats.json_records import without_repeats
from debye.model.errors import FormatError

# Aliases let a few lines stand for billions of values.
_MOST_VALUES = 100_000


def read_yaml(text: str, name: str) -> list[Any]:
    left = _MOST_VALUES

    def build(node: yaml.Node) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise FormatError(f"{name} holds more than {_MOST_VALUES:,} values. Three example records are enough.")
        if isinstance(node, yaml.SequenceNode):
            return [build(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return without_repeats([(_column(key, name), build(value)) for key, value in node.value])
        _check_not_cut(node, text, name)
        return None if node.tag.endswith(":null") else node.value

    try:
        documents = [build(node) for node in yaml.compose_all(text, yaml.SafeLoader)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"{getattr(error, 'problem', '')} at line {mark.line + 1}" if mark else str(error).partition("\n")[0]
        raise FormatError(f"{name} is not valid YAML: {cause}. Indent with spaces, and quote odd values.") from error
    except RecursionError as error:
        raise FormatError(f"{name} is nested too deeply. Flatten the records.") from error
    return [item for value in documents if value for item in (value if isinstance(value, list) else [value])]


def _column(key: yaml.Node, name: str) -> str:
    if not isinstance(key, yaml.ScalarNode):
        raise FormatError(f"{name}, line {key.start_mark.line + 1}: a column's name must be a text.")
    return str(key.value)


def _check_not_cut(node: Any, text: str, name: str) -> None:
    """In `title: Batman #5`, YAML takes the number for a comment."""
    after = text[node.end_mark.index : node.end_mark.index + 3]
    if node.style is None and after[:2] == " #" and after[2:].strip():
        raise FormatError(
            f"{name}, line {node.end_mark.line + 1}: YAML reads what follows '#' as a comment. "
            "Put the value in quotes, or a space after the '#' of a comment."
        )
