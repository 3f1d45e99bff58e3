"""Buying from the catalogue, and taking up later edits to it."""

from typing import Literal

from pydantic import Field

from rules.armour import carry_spares
from rules.base import MILLION, Key
from rules.catalogue import may_see
from rules.commands.base import CharacterCommand
from rules.errors import MissingError, RuleError
from rules.infinity import ledger, sums
from rules.infinity.commands.recovery import check_alive
from rules.infinity.sheet import Holding
from rules.infinity.state import InfinityPlay
from rules.infinity.sums import Sum
from rules.infinity.traits import WORDS
from rules.infinity.wares import installing, terms
from rules.infinity.wares.state import InfinityWare
from rules.text import Name, phrase


class WareCommand(CharacterCommand):
    entry: Key

    def needs(self) -> tuple[str]:
        return (self.entry,)

    def ware(self, play: InfinityPlay) -> InfinityWare:
        found = play.others.get(self.entry)
        if not isinstance(found, InfinityWare) or not may_see(play.by, found):
            raise MissingError
        if found.proposed_by:
            raise RuleError("only_proposed", name=found.name)
        return found

    def change(self, play: InfinityPlay, new: Holding) -> None:
        holdings = play[self.character].sheet.holdings
        play.change_sheet(self.character, holdings=tuple(new if each.id == new.id else each for each in holdings))


class BuyEntry(WareCommand):
    """Pays for an entry of the catalogue, or for its next rank, and installs it."""

    type: Literal["buy_entry"] = "buy_entry"
    other_price: bool = Field(False, description="Where it has two, such as one in XP.")
    level: int | None = Field(
        None, ge=0, description="Refuses unless just so many tiers are owned, against a second tap."
    )
    gift: bool = Field(False, description="GM only: for nothing, as something found in a film.")

    def _pay(self, play: InfinityPlay, ware: InfinityWare, level: int, name: Name) -> Sum:
        ledger.check_with_the_lord_god(play)
        for obstacle in terms.obstacles(play[self.character], ware, play.ruleset):
            play.limit(False, obstacle.code, **obstacle.values)
        chosen = ware.tiers[level].other_price if self.other_price else None
        price = sums.read(chosen or ware.price(level, play.ruleset.prices.feat) or "0")
        reward = terms.XP_FOR_A_QUIRK if ware.kind == "quirk" and play.ruleset.chapters.talents else 0
        ledger.transfer(play, self.character, price, Sum(xp=reward), name, invests=not ware.consumable)
        return price

    def run(self, play: InfinityPlay) -> None:
        ware, buyer = self.ware(play), play[self.character]
        owned, level = terms.held(buyer.sheet.holdings, ware), terms.level_of(buyer, ware)
        check_alive(play, self.character)
        if level >= len(ware.tiers) or self.level not in (None, level):
            raise RuleError("already_owned", character=buyer.name, name=ware.name)
        rank = ware.tiers[level].rank if len(ware.tiers) > 1 else None
        name = phrase(WORDS["at_rank"], name=ware.name, rank=rank) if rank else ware.name
        if self.gift:
            play.check_gm()
        price = Sum() if self.gift else self._pay(play, ware, level, name)
        buyer, balance = play[self.character], str(ledger.balance(play[self.character].sheet))
        code = "given" if self.gift else "bought"
        play.emit(code, character=buyer, name=name, price=str(price), balance=balance, only=buyer.open_to)
        if owned and ware.restocks and ware.kind == "item":
            self.change(play, owned.but(count=min(MILLION, owned.count + 1)))
        else:
            installing.install(play, self.character, ware, None if ware.restocks else owned)
        if ware.kind == "armour":
            carry_spares(play, self.character, buyer.sheet)
        play.result |= {"price": str(price), "balance": balance}


class TakeUpdate(WareCommand):
    """Takes an entry as it has been edited since it was bought, for nothing, or keeps it as it was."""

    type: Literal["take_update"] = "take_update"
    row: Key
    accept: bool = True

    def run(self, play: InfinityPlay) -> None:
        ware, owner = self.ware(play), play[self.character]
        old = next((each for each in owner.sheet.holdings if (each.id, each.entry) == (self.row, ware.id)), None)
        if old is None or old.edition == ware.edition:
            raise RuleError("nothing_to_update")
        play.emit("took_update" if self.accept else "kept_edition", character=owner, name=ware.name, only=owner.open_to)
        if self.accept:
            installing.refresh(play, self.character, ware, old)
        else:
            self.change(play, old.but(edition=ware.edition))


COMMANDS = (BuyEntry, TakeUpdate)
