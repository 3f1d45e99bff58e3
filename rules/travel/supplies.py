"""What time uses up from the party's stash, on the road or off it.

A command first works out the `planned_uses`, and refuses any `shortfalls`. It then lets the time pass, and calls
`use_up` to take the goods.

Every player can count the stash, so a hidden character takes nothing from it, and lives on their own items.
So does one who is away from the rest of a split party, since the stash stays with those.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.characters import Character
from rules.core.goods import carried_goods, stash_goods
from rules.core.play import Play
from rules.core.text import Name, is_named
from rules.core.time.clock import Clock
from rules.errors import RuleError
from rules.travel.roads import Roads
from rules.travel.shelter import shelter_in_camp
from rules.travel.state import Supply, caravan_of, change_caravan, chart_of
from rules.travel.stretches import Stretch, total_minutes


class TimeSpent(NamedTuple):
    """This is the time that the supplies have to last for."""

    minutes: int
    sheltered: int
    """So many of the minutes are spent waiting in a place's shelter, which saves fuel."""


class Withdrawal(NamedTuple):
    """A game's own rule takes these goods from the stash before any time passes. Alpha's doses are an example."""

    name: Name
    count_wanted: int


@dataclass(frozen=True)
class SupplyUse:
    """This says how much of one kind of goods the stash holds, and how much some time would take."""

    name: Name
    held: int
    withdrawn: int = 0
    """A game's own rule takes this many first."""
    needed: int = 0
    """The supply takes this many."""
    needed_by_each: int = 0
    """One person needs this many. It is 0 for a supply that the party uses as a whole."""
    supply: Supply | None = None
    """This is the supply as it will be afterwards, with the part of an interval that it carries over."""

    @property
    def left(self) -> int:
        """Returns how many would remain. It is negative if there are too few."""
        return self.held - self.withdrawn - self.needed


def _eaters(play: Play) -> list[Character]:
    return [character for character in play.party if not play.game.sheet.health(character, play.ruleset).gone]


def shares_the_stash(play: Play, character: Character) -> bool:
    """Returns whether one of the party lives on its stash. They are neither hidden nor away from the rest."""
    return character.exposure != "hidden" and play.groups.is_with_the_rest(character)


def living_on_their_own(play: Play) -> list[Character]:
    """Returns the living members of the party who use their own items."""
    return [character for character in _eaters(play) if not shares_the_stash(play, character)]


def portion(play: Play, supply: Supply) -> int:
    """Returns what one interval takes from the stash. The dead, and those who live on their own, take nothing."""
    if supply.per == "party":
        return supply.amount
    eaters = [character for character in _eaters(play) if shares_the_stash(play, character)]
    return supply.amount * len(eaters)


def time_on_journey(play: Play, stretches: list[Stretch]) -> TimeSpent:
    """Returns the time that a journey takes, and how much of it the party waits in a place's shelter."""
    sheltered = [stretch for stretch in stretches if shelter_in_camp(play, stretch)]
    return TimeSpent(total_minutes(stretches), sheltered=total_minutes(sheltered))


def time_in_place(play: Play, minutes: int) -> TimeSpent:
    """Returns the time that passes while the party stays where it is. All of it is sheltered, or none."""
    here = Roads(chart_of(play), caravan_of(play)).here
    if here and play.game.travel.shelter_at(here):
        return TimeSpent(minutes, sheltered=minutes)
    return TimeSpent(minutes, sheltered=0)


def _planned_use(play: Play, supply: Supply, time: TimeSpent, withdrawals: Sequence[Withdrawal]) -> SupplyUse:
    """Returns what one supply would take. A portion is due as each interval ends, and the rest carries over."""
    minutes = time.minutes
    if supply.fuel:
        minutes -= time.sheltered
    intervals, carried = divmod(supply.carried + minutes, supply.every)

    withdrawn = 0
    for withdrawal in withdrawals:
        if is_named(withdrawal.name, supply.name):
            withdrawn += withdrawal.count_wanted

    return SupplyUse(
        name=supply.name,
        held=stash_goods.count_named(play.party_stash, supply.name),
        withdrawn=withdrawn,
        needed=intervals * portion(play, supply),
        needed_by_each=0 if supply.per == "party" else intervals * supply.amount,
        supply=supply.but(carried=carried),
    )


def planned_uses(play: Play, time: TimeSpent, fed: bool, withdrawals: Sequence[Withdrawal]) -> list[SupplyUse]:
    """Returns what each supply would take, and then the withdrawals of other goods.

    A party that is `fed` is provided for, and uses none of its supplies.
    """
    supplies = () if fed else caravan_of(play).supplies
    uses = [_planned_use(play, supply, time, withdrawals) for supply in supplies]
    for withdrawal in withdrawals:
        is_a_supply = any(is_named(withdrawal.name, supply.name) for supply in supplies)
        if not is_a_supply:
            held = stash_goods.count_named(play.party_stash, withdrawal.name)
            uses.append(SupplyUse(withdrawal.name, held, withdrawn=withdrawal.count_wanted))
    return uses


def shortfalls(planned: list[SupplyUse]) -> list[RuleError]:
    """Returns a refusal for each supply that would run out. A game refuses its own withdrawals in its own words."""
    refusals = []
    for use in planned:
        if use.needed and use.left < 0:
            refusals.append(RuleError("shortfall", name=use.name, needed=use.withdrawn + use.needed, held=use.held))
    return refusals


def _intervals_between(supply: Supply, first_minute: int, last_minute: int) -> int:
    """Returns how many of a supply's intervals end between two readings of the clock."""
    return (supply.carried + last_minute - first_minute) // supply.every


def _uneaten(play: Play, supply: Supply, began: Clock, character_ids: Container[str]) -> int:
    """Returns how much of a supply was planned for those of these characters who died before they could eat it."""
    if supply.per == "party":
        return 0
    meals_planned = _intervals_between(supply, began.minutes, play.clock.minutes)
    meals_missed = 0
    for event in play.events:
        if "died_at" in event.values and event.values["character"]["id"] in character_ids:
            meals_eaten = _intervals_between(supply, began.minutes, event.values["died_at"])
            meals_missed += meals_planned - meals_eaten
    return meals_missed * supply.amount


def _take_from_stash(play: Play, name: str, needed: int) -> None:
    """Takes so many of some goods, or all that there are, and logs it."""
    held = stash_goods.count_named(play.party_stash, name)
    stash_goods.use_up(play, name, needed)
    if needed > held:
        play.emit("ran_out", name=name, short=needed - held)
    else:
        play.emit("supply_used", name=name, before=held, after=held - needed)


def _take_from_own_items(play: Play, character: Character, name: str, needed: int) -> None:
    """Takes so many of a character's items, or all that there are, and logs it for those who know of them."""
    held = carried_goods.count_named(play[character.id], name)
    carried_goods.use_up(play, character.id, name, needed)
    if needed > held:
        play.emit("own_supply_ran_out", character=character, name=name, short=needed - held)
    else:
        play.emit("own_supply_used", character=character, name=name, before=held, after=held - needed)


def _feed_those_on_their_own(play: Play, planned: list[SupplyUse], began: Clock) -> None:
    """Takes from their own items what each has used since `began`. The dead stop at their death."""
    eater_ids = {character.id for character in living_on_their_own(play)}
    for event in play.events:
        if "died_at" in event.values:
            eater_ids.add(event.values["character"]["id"])

    for character in play.party:
        if shares_the_stash(play, character) or character.id not in eater_ids:
            continue
        for supply in caravan_of(play).supplies:
            needed = sum(use.needed_by_each for use in planned if use.name == supply.name)
            needed -= _uneaten(play, supply, began, {character.id})
            if needed > 0:
                _take_from_own_items(play, character, supply.name, needed)


def use_up(play: Play, planned: list[SupplyUse], began: Clock) -> None:
    """Takes the goods that the time since `began` has used, and keeps the parts of intervals for next time."""
    sharing_ids = {character.id for character in play.party if shares_the_stash(play, character)}
    for supply in caravan_of(play).supplies:
        needed = sum(use.needed for use in planned if use.name == supply.name)
        needed -= _uneaten(play, supply, began, sharing_ids)
        if needed > 0:
            with play.in_group(play.groups.rest_id):
                _take_from_stash(play, supply.name, needed)
    _feed_those_on_their_own(play, planned, began)

    # A party that was fed has no supplies in its plan, and their intervals stay as they were.
    supplies_afterwards = tuple(use.supply for use in planned if use.supply)
    if supplies_afterwards:
        change_caravan(play, supplies=supplies_afterwards)
