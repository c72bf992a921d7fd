"""Sets of element positions as the bits of an int, so that trying a rule costs a few machine operations."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import compress, count

_NOT_ZERO = re.compile(rb"[^\0]")
_BITS = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]
# Where more than one position in so many is a member, a step for each position in C beats one for each member here.
_DENSE = 20
_ONE = ord("1")
_AS_FLAGS = bytes.maketrans(b"01", b"\0\1")


def to_mask(positions: Collection[int]) -> int:
    if not positions:
        return 0
    if (highest := max(positions)) < _DENSE * len(positions):
        digits = bytearray(b"0") * (highest + 1)
        for position in positions:
            digits[position] = _ONE
        return int(digits[::-1], 2)
    packed = bytearray(highest // 8 + 1)
    for position in positions:
        packed[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(packed, "little")


def members(mask: int) -> list[int]:
    if mask.bit_length() < _DENSE // 2 * mask.bit_count():
        return list(compress(count(), f"{mask:b}"[::-1].encode().translate(_AS_FLAGS)))
    packed = mask.to_bytes((mask.bit_length() + 7) // 8, "little")
    return [8 * at + bit for at in map(re.Match.start, _NOT_ZERO.finditer(packed)) for bit in _BITS[packed[at]]]


def lowest(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


def range_mask(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


def union(masks: Iterable[int]) -> int:
    united = 0
    for mask in masks:
        united |= mask
    return united


def at_least(times: int, masks: Sequence[int]) -> int:
    """The positions that are in so many of the masks, or more."""
    reached = [-1] + [0] * times
    for mask in masks:
        for level in range(times, 0, -1):
            reached[level] |= reached[level - 1] & mask
    return reached[times]


class Segments:
    """Records as sorted, disjoint ranges of positions. In a set of records, each is the bit of its last position."""

    def __init__(self, ranges: Iterable[tuple[int, int]]) -> None:
        pairs = list(ranges)
        self._set(starts := [start for start, _ in pairs], [end for _, end in pairs], to_mask(starts))

    @classmethod
    def between(cls, starts: list[int], ends: list[int], start_mask: int) -> "Segments":
        """For those who have these in hand already."""
        segments = cls.__new__(cls)
        segments._set(starts, ends, start_mask)
        return segments

    def _set(self, starts: list[int], ends: list[int], start_mask: int) -> None:
        self.starts, self.ends, self.start_mask = starts, ends, start_mask
        self.every = to_mask(ends) >> 1
        self.inside = (self.every << 1) - start_mask
        self._bodies = self.inside ^ self.every

    @cached_property
    def ranges(self) -> Sequence[tuple[int, int]]:
        return list(zip(self.starts, self.ends, strict=True))

    def __len__(self) -> int:
        return len(self.starts)

    def index(self, position: int) -> int | None:
        index = bisect_right(self.starts, position) - 1
        return index if index >= 0 and position < self.ends[index] else None

    def around(self, position: int) -> tuple[int, int]:
        """The segment that holds the position, or else the last one before it."""
        index = max(0, bisect_right(self.starts, position) - 1)
        return self.starts[index], self.ends[index]

    def firsts(self, mask: int) -> int:
        """The first member in each segment: subtracting the segment's start borrows up to just that bit."""
        mask &= self.inside
        return mask & ~((mask | self.every) - self.start_mask)

    def holding(self, mask: int) -> int:
        """The set of the segments that have a member: adding it to a run of ones carries into the last bit."""
        return (((mask & self._bodies) + self._bodies) | mask) & self.every

    def spread(self, records: int) -> int:
        """Every position of a set of segments."""
        return (records << 1) - to_mask([self.around(last)[0] for last in members(records)])
