"""Whether the best rule for a column is good enough, how sure that is, and why."""

from typing import NamedTuple

from debye.model.wording import counted
from debye.repairing.weighing import Evidence
from debye.wrapper.profile import Profile

_TYPICAL = 0.6
_PASSABLE = 0.42
_FAINT = 0.3


class Verdict(NamedTuple):
    confidence: str
    basis: str


def verdict_on(evidence: Evidence, profile: Profile | None, is_intact: bool) -> Verdict | None:
    """`is_intact` says that the rest of the template is as it was, so that an unclaimed value is likely no heir."""
    own, look = evidence.sought.profile, evidence.look
    if evidence.compared and evidence.agreement >= 0.4:
        verb = "agrees" if evidence.compared == 1 else "agree"
        basis = f"{round(evidence.agreeing):,} of {counted(evidence.compared, 'known record')} {verb}"
        return Verdict("high" if evidence.agreeing >= 2 or evidence.labelling > 0.5 else "medium", basis)
    if evidence.labelling < -0.5:
        return None
    # Every price may have changed, so a label or the old rule can outweigh the known records. Nothing else can.
    is_denied = evidence.compared >= 2 and evidence.agreement < 0.15
    is_wordy = "words" in own.traits.get("kind", {})
    if is_denied and is_wordy and is_intact:
        return None
    if look < (_TYPICAL if is_denied else _PASSABLE):
        # In a new template the form may be new too. In the old one, this is what follows a label that lost its value.
        is_reworded = evidence.labelling == 1 and look >= _FAINT and not is_intact
        return Verdict("low", "it has the same label, but its values look different") if is_reworded else None
    sureness = "high" if look >= _TYPICAL and not is_denied else "medium"
    if evidence.labelling >= 0.8:
        return Verdict(sureness, "it has the same label")
    is_relabelled = bool(evidence.other_label and (own.label or own.header)) and evidence.labelling < 0.3
    was_another = profile is not None and evidence.mark in profile.inner_marks and own.mark not in ("", evidence.mark)
    if is_intact and (is_relabelled or was_another):
        return None
    if (evidence.is_heir or evidence.has_old_mark) and not (is_denied and is_wordy):
        return Verdict(sureness, "its element is the same, and its values look alike")
    if is_denied or look * evidence.fill < _TYPICAL - 0.1:
        return None
    if evidence.familiarity >= 0.5:
        return Verdict("medium", "most of its values are known ones")
    if evidence.labelling >= 0.25:
        return Verdict(
            "medium" if evidence.labelling >= 0.55 else "low",
            "its label or class is like the column's, and its values look alike",
        )
    if is_intact and profile and (not profile.inner_marks or evidence.mark in profile.inner_marks):
        return None
    return Verdict("low", "only the look of its values speaks for it")
