"""Taking the foes' gear after a fight."""

from typing import Annotated, Literal

from pydantic import Field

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


class Spoil(View):
    id: str = Field(description="Send it with `loot`.")
    character: str
    owner: str
    fallen: bool
    rows: str
    row: str
    name: Name
    count: int
    price: int | None


def spoils(play: Play) -> list[Spoil]:
    """Of the NPCs who are still there."""
    found = []
    for combatant in play.fight.combatants:
        foe = play[combatant.character]
        if combatant.left or not foe.npc:
            continue
        things = [(MONEY, MONEY, play.game.words[MONEY], foe.sheet.money, 1)] + [
            (rows, row.id, row.name, getattr(row, "count", 1), getattr(row, "price", None))
            for rows in PORTABLE
            for row in getattr(foe.sheet, rows, ())
        ]
        fallen = bool(combatant.out) or order.tracker(play).is_down(foe, play.ruleset)
        owner = {"character": foe.id, "owner": foe.name, "fallen": fallen}
        found += [
            Spoil(id=f"{foe.id}:{row}", rows=rows, row=row, name=name, count=count, price=price, **owner)
            for rows, row, name, count, price in things
            if count
        ]
    return found


def _take(play: Play, spoil: Spoil) -> None:
    foe = play[spoil.character]
    if spoil.rows == MONEY:
        play.stash = play.stash.but(money=stash_goods.checked_amount(play.stash.money + spoil.count))
        left: object = 0
    else:
        rows = [each.model_dump() for each in getattr(foe.sheet, spoil.rows)]
        stash_goods.stow(play, spoil.rows, next(each for each in rows if each["id"] == spoil.row))
        left = [each for each in rows if each["id"] != spoil.row]
    if foe.extra:
        whole = foe.sheet.model_dump(mode="json", include={spoil.rows})
        play.change_combatant(foe.id, unlooted=whole | play.fight.place_of(foe.id).unlooted)
    rewrite_sheet(play, foe.id, {spoil.rows: left})


class Loot(EncounterCommand):
    """Moves foes' gear and money to the stash, once the fight is over. The log names the things, and not the foes."""

    gm_only = True
    for_closed = True
    type: Literal["loot"] = "loot"
    take: tuple[Annotated[str, Field(max_length=81)], ...] = Field(
        min_length=1, max_length=1000, description="Each is `CHARACTER:ROW`, or `CHARACTER:money`."
    )

    def run(self, play: Play) -> None:
        if play.fight.phase not in ("wrap_up", "closed"):
            raise RuleError("wrong_phase")
        taken = [each for each in spoils(play) if each.id in self.take]
        if len(taken) < len(set(self.take)):
            raise RuleError("already_looted")
        counts: dict[Name, int] = {}
        for spoil in taken:
            _take(play, spoil)
            counts[spoil.name] = counts.get(spoil.name, 0) + spoil.count
        for name, count in counts.items():
            play.emit("looted", row=name, count=count)


COMMANDS = (Loot,)
