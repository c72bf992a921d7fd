"""Sets of element positions as the bits of an int, so that trying a rule costs a few machine operations."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence

_ONE = re.compile("1")
_GAIN_BITS = 5


def to_mask(positions: Collection[int]) -> int:
    if not positions:
        return 0
    packed = bytearray(max(positions) // 8 + 1)
    for position in positions:
        packed[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(packed, "little")


def members(mask: int) -> list[int]:
    return [one.start() for one in _ONE.finditer(f"{mask:b}"[::-1])]


def range_mask(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


class Segments:
    """Records as sorted, disjoint ranges of positions."""

    def __init__(self, ranges: Iterable[tuple[int, int]]) -> None:
        self.ranges: Sequence[tuple[int, int]] = list(ranges)
        self.starts = [start for start, _ in self.ranges]
        self._starts = to_mask(self.starts)
        self._lasts = to_mask([end - 1 for _, end in self.ranges])
        self.inside = (self._lasts << 1) - self._starts

    def __len__(self) -> int:
        return len(self.starts)

    def index(self, position: int) -> int | None:
        index = bisect_right(self.starts, position) - 1
        return index if index >= 0 and position < self.ranges[index][1] else None

    def floor(self, position: int) -> int:
        """Where the segment that holds the position starts."""
        return self.starts[max(0, bisect_right(self.starts, position) - 1)]

    def mask_of(self, indexes: Iterable[int]) -> int:
        return sum(range_mask(*self.ranges[index]) for index in set(indexes))

    def firsts(self, mask: int) -> int:
        """The first member in each segment: subtracting the segment's start borrows up to just that bit."""
        mask &= self.inside
        return mask & ~((mask | self._lasts) - self._starts)


class Gains:
    """What each element earns a rule that matches it, from -1 to 1, summed a bit plane at a time."""

    def __init__(self, gains: Mapping[int, float]) -> None:
        self._half = (1 << (_GAIN_BITS - 1)) - 1
        levels = {gain: round((max(-1.0, min(1.0, gain)) + 1) * self._half) for gain in set(gains.values())}
        by_level: dict[int, list[int]] = {level: [] for level in levels.values()}
        for position, gain in gains.items():
            by_level[levels[gain]].append(position)
        masks = {level: to_mask(positions) for level, positions in by_level.items()}
        self._known = sum(masks.values())
        self._planes = [sum(mask for level, mask in masks.items() if level >> bit & 1) for bit in range(_GAIN_BITS)]

    def total(self, mask: int) -> float:
        levels = sum((mask & plane).bit_count() << bit for bit, plane in enumerate(self._planes))
        return levels / self._half - (mask & self._known).bit_count()
