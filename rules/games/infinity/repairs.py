"""What the Lord God would mend, and for how much."""

from dataclasses import dataclass, field

from rules.core.figures import Step
from rules.core.text import Name, phrase
from rules.games.infinity import conditions, derived, health
from rules.games.infinity.sheet import Condition, InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS, Attribute
from rules.games.infinity.wounds import Track


@dataclass
class Quote:
    price: int
    """Of one point."""
    track: Track
    attribute_damage: dict[Attribute, int] = field(default_factory=dict)
    """What will be left of it."""
    eased: list[tuple[Condition, int]] = field(default_factory=list)
    bill: list[Step] = field(default_factory=list)
    cost: int = 0

    def charge(self, what: Name, points: int) -> None:
        if points:
            label = phrase(WORDS["bill_line"], name=what, count=points, price=self.price)
            self.bill.append(health.step(label, points * self.price))
            self.cost += points * self.price


def quote(
    patient: InfinityCharacter, price: int, aggravated: int | None, attribute_points: int, condition_points: int
) -> Quote:
    """Nothing is charged for points asked beyond those there are."""
    track = derived.track(patient)
    mended = track.A if aggravated is None else min(aggravated, track.A)
    made = Quote(price, Track(P=track.size - track.A + mended, A=track.A - mended))
    made.bill.append(health.step(f"{track.B}B + {track.L}L", 0))
    made.charge(WORDS["A"], mended)
    for name, lost in sorted(patient.sheet.attribute_damage.items(), key=lambda damage: damage[0] != "stamina"):
        points = min(lost, attribute_points)
        attribute_points -= points
        made.charge(WORDS[name], points)
        if lost > points:
            made.attribute_damage[name] = lost - points
    for condition in sorted(patient.sheet.conditions, key=lambda condition: not condition.harms):
        points = min(condition.points, condition_points)
        condition_points -= points
        made.charge(condition.name, points)
        made.eased.append((condition, points))
    return made


def carry_out(play: InfinityPlay, patient: str, agreed: Quote) -> None:
    health.change(play, patient, agreed.track, "repaired", agreed.bill)
    before = play[patient]
    play.change_sheet(patient, attribute_damage=agreed.attribute_damage)
    health.reconcile(play, before, patient)
    for condition, points in agreed.eased:
        conditions.take_off(play, patient, [condition], points)
