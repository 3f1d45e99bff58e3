"""The command that takes the foes' gear and money after a fight, and the list of what there is to take."""

from typing import Annotated, Literal

from pydantic import Field

from rules.characters import Character
from rules.core.base import View
from rules.core.commands.base import EncounterCommand
from rules.core.commands.characters import rewrite_sheet
from rules.core.goods import stash_goods
from rules.core.goods.stash import PORTABLE
from rules.core.play import Play
from rules.core.text import Name
from rules.errors import RuleError
from rules.tracker import order

MONEY = "money"
"""This is the sheet's field for money. In a `Spoil` it stands for both the list and the row."""
LONGEST_SPOIL_ID = 81
"""The id of a spoil is two ids of up to 40 characters, with a colon between them."""


class Spoil(View):
    """One row of an NPC's gear, or all of its money."""

    id: str = Field(description="Send this id with the `loot` command to take it.")
    character: str
    owner: str
    fallen: bool
    rows: str
    row: str
    name: Name
    count: int
    price: int | None


def _spoils_of(play: Play, foe: Character, fallen: bool) -> list[Spoil]:
    """Returns a foe's money and each row of its gear, leaving out whatever it has none of."""
    foe_spoils = []

    def add(list_name: str, row_id: str, name: Name, count: int, price: int | None) -> None:
        if not count:
            return
        spoil = Spoil(
            id=f"{foe.id}:{row_id}",
            character=foe.id,
            owner=foe.name,
            fallen=fallen,
            rows=list_name,
            row=row_id,
            name=name,
            count=count,
            price=price,
        )
        foe_spoils.append(spoil)

    add(MONEY, MONEY, play.game.words[MONEY], count=foe.sheet.money, price=1)
    # Not every game's sheet has each of these lists, and not every kind of row has a count or a price.
    for list_name in PORTABLE:
        for row in getattr(foe.sheet, list_name, ()):
            add(list_name, row.id, row.name, count=getattr(row, "count", 1), price=getattr(row, "price", None))
    return foe_spoils


def spoils(play: Play) -> list[Spoil]:
    """Returns all that can be taken from the NPCs who have not left the encounter."""
    all_spoils = []
    for combatant in play.fight.combatants:
        foe = play[combatant.character]
        if combatant.left or not foe.npc:
            continue
        fallen = bool(combatant.out) or order.tracker(play).is_down(foe, play.ruleset)
        all_spoils += _spoils_of(play, foe, fallen)
    return all_spoils


def _remember_unlooted(play: Play, foe: Character, field_name: str) -> None:
    """Keeps a field of a library foe's sheet as it was before any looting, so that the encounter can be reused."""
    if not foe.extra:
        return
    value_now = foe.sheet.model_dump(mode="json", include={field_name})
    # If the field has been looted before, the value that was kept then wins.
    play.change_combatant(foe.id, unlooted=value_now | play.fight.place_of(foe.id).unlooted)


def _take_money(play: Play, spoil: Spoil) -> None:
    """Moves all of a foe's money to the stash."""
    play.stash = play.stash.but(money=stash_goods.checked_amount(play.stash.money + spoil.count))
    _remember_unlooted(play, play[spoil.character], MONEY)
    rewrite_sheet(play, spoil.character, {MONEY: 0})


def _take_row(play: Play, spoil: Spoil) -> None:
    """Moves one row of a foe's gear to the stash."""
    foe = play[spoil.character]
    remaining_rows = []
    for row in getattr(foe.sheet, spoil.rows):
        if row.id == spoil.row:
            stash_goods.stow(play, spoil.rows, row.model_dump())
        else:
            remaining_rows.append(row.model_dump())
    _remember_unlooted(play, foe, spoil.rows)
    rewrite_sheet(play, foe.id, {spoil.rows: remaining_rows})


class Loot(EncounterCommand):
    """Moves foes' gear and money to the stash, once the fight is over. The log names the things, and not the foes."""

    gm_only = True
    for_closed = True
    uses_stash = True
    type: Literal["loot"] = "loot"
    take: tuple[Annotated[str, Field(max_length=LONGEST_SPOIL_ID)], ...] = Field(
        min_length=1, max_length=1000, description="Each is `CHARACTER:ROW`, or `CHARACTER:money`."
    )

    def run(self, play: Play) -> None:
        if play.fight.phase not in ("wrap_up", "closed"):
            raise RuleError("wrong_phase")
        chosen = [spoil for spoil in spoils(play) if spoil.id in self.take]
        if len(chosen) < len(set(self.take)):
            raise RuleError("already_looted")

        counts_by_name: dict[Name, int] = {}
        for spoil in chosen:
            if spoil.rows == MONEY:
                _take_money(play, spoil)
            else:
                _take_row(play, spoil)
            counts_by_name[spoil.name] = counts_by_name.get(spoil.name, 0) + spoil.count
        for name, count in counts_by_name.items():
            play.emit("looted", row=name, count=count)


COMMANDS = (Loot,)
