"""What a repair did to a column."""

from dataclasses import dataclass

from debye.model.wording import some


@dataclass(frozen=True, kw_only=True)
class Repair:
    """`state` is "kept", "repaired", "gone", or "unseen" for an optional column that these pages happen to lack.

    `confidence` is "high", "medium" or "low", and `basis` says what it rests on.
    """

    column: str
    state: str
    confidence: str
    basis: str
    old_rule: str
    new_rule: str
    old_values: tuple[str, ...]
    new_values: tuple[str, ...]

    @property
    def reason(self) -> str:
        return f"{self.confidence} confidence: {self.basis}"

    def __str__(self) -> str:
        verdict = "this column is gone" if self.state == "gone" else self.state
        lines = [f"{self.column}: {verdict} ({self.reason})"]
        for side, rule, values in (("old", self.old_rule, self.old_values), ("new", self.new_rule, self.new_values)):
            parts = [part for part in (rule, some(values, 3)) if part]
            lines += [f"  {side}: " + "\n       ".join(parts)] if parts else []
        return "\n".join(lines)
