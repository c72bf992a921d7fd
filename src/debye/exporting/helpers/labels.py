"""Comparing labels, as in `debye.wrapper.conditions`."""

import re


def plain(name: str) -> str:
    """A label without case, colons or a plural s."""
    result = " ".join(re.sub("[:\uff1a]", " ", name.casefold()).split())
    return result.removesuffix("(s)").removesuffix("s") if len(result) > 3 else result


def same(found: str, wanted: str) -> bool:
    return plain(found) == plain(wanted)


def same_word(one: str, other: str) -> bool:
    stem = max(size for size in range(len(one) + 1) if other.startswith(one[:size]))
    short, long = sorted((one[stem:], other[stem:]), key=len)
    is_ending = len(short) <= 1 and len(long) <= 3 and not any(map(str.isdigit, short + long))
    return one == other or (is_ending and stem >= 3 and stem > len(long))


def similar(found: str, wanted: str) -> bool:
    """Whether two labels differ at most in their words' endings, as Country and Countries do."""
    ours, theirs = plain(found).split(), plain(wanted).split()
    return len(ours) == len(theirs) and all(map(same_word, ours, theirs))


def starts_with(found: str, wanted: str) -> bool:
    return plain(found).startswith(plain(wanted))


# Scripts in which any character may begin a word.
UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]"


def ends_with(found: str, wanted: str) -> bool:
    """Whether the last whole words are these."""
    found, wanted = plain(found), plain(wanted)
    joint = found.removesuffix(wanted)[-1:] + wanted[:1]
    return found.endswith(wanted) and not (len(joint) == 2 and joint.isalpha() and not re.search(UNSPACED, joint))


def kind_of(value: str) -> str:
    has_letters = re.search(r"[^\W\d_]", value)
    if re.search(r"\d", value):
        return "mixed" if has_letters else "number"
    return "words" if has_letters else "signs"
