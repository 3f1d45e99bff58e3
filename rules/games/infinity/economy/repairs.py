"""The Lord God's repairs: what would be mended, what that costs, and carrying it out."""

from dataclasses import dataclass, field

from rules.core.figures import Step
from rules.core.text import Name, phrase
from rules.games.infinity.derived import vitals
from rules.games.infinity.injuries import conditions, health
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Condition
from rules.games.infinity.sheet.traits import Attribute
from rules.games.infinity.sheet.wounds import Track
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


@dataclass
class Quote:
    """The bill for a repair, and the state in which the repair would leave the patient."""

    price: int
    """Mending one point costs this much."""
    track: Track
    attribute_damage: dict[Attribute, int] = field(default_factory=dict)
    """This attribute damage will be left."""
    eased: list[tuple[Condition, int]] = field(default_factory=list)
    """Each of these conditions will lose that many points."""
    bill: list[Step] = field(default_factory=list)
    cost: int = 0

    def charge(self, name: Name, points: int) -> None:
        """Adds a line to the bill for mending some points, if there are any."""
        if not points:
            return
        cost = points * self.price
        label = phrase(WORDS["bill_line"], name=name, count=points, price=self.price)
        self.bill.append(health.make_step(label, cost))
        self.cost += cost


def _quote_wounds(track: Track, price: int, aggravated: int | None) -> Quote:
    """Returns a quote for the wounds alone. Aggravated wounds are paid for, and all others are mended for free."""
    mended = track.A
    if aggravated is not None:
        mended = min(aggravated, track.A)
    left = track.A - mended

    quote = Quote(price, Track(P=track.size - left, A=left))
    quote.bill.append(health.make_step(f"{track.B}B + {track.L}L", 0))
    quote.charge(WORDS["A"], mended)
    return quote


def _add_attribute_damage(quote: Quote, patient: InfinityCharacter, points_left: int) -> None:
    """Adds up to this many points of attribute damage to the quote. By a house rule, Stamina is mended first."""
    damage = patient.sheet.attribute_damage
    stamina_first = sorted(damage, key=lambda attribute: attribute != "stamina")
    for attribute in stamina_first:
        mended = min(damage[attribute], points_left)
        points_left -= mended
        quote.charge(WORDS[attribute], mended)
        if damage[attribute] > mended:
            quote.attribute_damage[attribute] = damage[attribute] - mended


def _add_conditions(quote: Quote, patient: InfinityCharacter, points_left: int) -> None:
    """Adds up to this many points of conditions to the quote. By a house rule, burning and bleeding go first."""
    harmful_first = sorted(patient.sheet.conditions, key=lambda condition: not condition.harms)
    for condition in harmful_first:
        eased = min(condition.points, points_left)
        points_left -= eased
        quote.charge(condition.name, eased)
        quote.eased.append((condition, eased))


def make_quote(
    patient: InfinityCharacter, price: int, aggravated: int | None, attribute_points: int, condition_points: int
) -> Quote:
    """Returns the quote for mending so many aggravated wounds, points of attribute damage and points of conditions.

    If `aggravated` is None, all such wounds are mended. Nothing is charged for points that the patient does not have.
    """
    quote = _quote_wounds(vitals.track_of(patient), price, aggravated)
    _add_attribute_damage(quote, patient, attribute_points)
    _add_conditions(quote, patient, condition_points)
    return quote


def carry_out(play: InfinityPlay, patient_id: str, quote: Quote) -> None:
    """Mends the patient as the quote says. The caller takes the payment."""
    health.change_track(play, patient_id, quote.track, "repaired", quote.bill)

    before = play[patient_id]
    play.change_sheet(patient_id, attribute_damage=quote.attribute_damage)
    health.reconcile(play, before, patient_id)

    for condition, points in quote.eased:
        conditions.reduce_rows(play, patient_id, [condition], points)
