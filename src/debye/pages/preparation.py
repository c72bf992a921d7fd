"""How a page becomes the tree that patterns see."""

from typing import Any, Literal

from msgspec import Struct

# The empty one is HTML or plain text.
Syntax = Literal["", "json", "xml"]
SELECTORS = ("within", "comments", "markup", "unwrapped", "crossed", "transposed", "cents", "lines")


class Preparation(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A step that is not named here costs nothing. docs/wrapper-format.md says what each does."""

    syntax: Syntax = ""
    encoding: str = ""
    shadow_roots: bool = False
    comments: str = ""
    json_paths: tuple[str, ...] = ()
    json_maps: tuple[str, ...] = ()
    markup: str = ""
    within: str = ""
    unwrapped: str = ""
    crossed: str = ""
    transposed: str = ""
    cents: str = ""
    cents_sign: Literal[".", ","] = "."
    lines: str = ""


AS_IT_IS = Preparation()


def changes_the_tree(preparation: Preparation) -> bool:
    """Shadow roots do not count: they are unfolded once, in a tree that all who want them share."""
    return bool(preparation.json_paths) or any(getattr(preparation, name) for name in SELECTORS)


def steps_of(preparation: Preparation) -> dict[str, Any]:
    """As arguments for another, or for a wrapper's contents."""
    return {name: getattr(preparation, name) for name in Preparation.__struct_fields__}


def with_steps(preparation: Preparation, **changes: Any) -> Preparation:
    """Of a wrapper's contents, it takes the steps alone."""
    return Preparation(**steps_of(preparation) | changes)
