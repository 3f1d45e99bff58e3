"""Buying from the catalogue, and taking up later edits to it."""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.catalogue import may_see
from rules.core.commands.base import CharacterCommand
from rules.core.goods.armour import carry_spares
from rules.core.text import Name, phrase
from rules.errors import MissingError, RuleError
from rules.games.infinity import ledger, sums
from rules.games.infinity.commands.recovery import check_alive
from rules.games.infinity.sheet import Holding
from rules.games.infinity.shop import installation, ownership, terms
from rules.games.infinity.shop.state import InfinityEntry
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.sums import Sum, SumText
from rules.games.infinity.traits import WORDS


class EntryCommand(CharacterCommand):
    entry: Key
    edition: Key | None = Field(
        None, description="The one that the sender saw. Refuses if the entry has changed since."
    )

    def needs(self) -> tuple[str]:
        return (self.entry,)

    def ware(self, play: InfinityPlay) -> InfinityEntry:
        found = play.others.get(self.entry)
        if not isinstance(found, InfinityEntry) or not may_see(play.by, found):
            raise MissingError
        if found.proposed_by:
            raise RuleError("only_proposed", name=found.name)
        return found

    def check_edition(self, ware: InfinityEntry) -> None:
        if self.edition not in (None, ware.edition):
            raise RuleError("ware_changed")

    def change(self, play: InfinityPlay, new: Holding) -> None:
        sheet = play[self.character].sheet
        holdings = tuple(new if holding.id == new.id else holding for holding in sheet.holdings)
        ownership.save(play, self.character, sheet.but(holdings=holdings))


class BuyEntry(EntryCommand):
    """Pays for an entry of the catalogue, or for its next rank, and installs it."""

    type: Literal["buy_entry"] = "buy_entry"
    other_price: bool = Field(False, description="Where it has two, such as one in XP.")
    level: int | None = Field(
        None, ge=0, description="Refuses unless just so many tiers are owned, against a second tap."
    )
    gift: bool = Field(False, description="GM only: for nothing, as something found in a film.")
    price: SumText | None = Field(None, description="The one that the buyer saw. Refuses if it is now another.")

    def _price(self, play: InfinityPlay, ware: InfinityEntry, level: int) -> Sum:
        chosen = ware.tiers[level].other_price if self.other_price else None
        price = sums.read(chosen or ware.price(level, play.ruleset.prices.feat) or "0")
        if self.price is not None and sums.read(self.price) != price:
            raise RuleError("entry_price_changed", name=ware.name, price=str(price))
        return price

    def _pay(self, play: InfinityPlay, ware: InfinityEntry, price: Sum, name: Name) -> None:
        ledger.check_with_the_lord_god(play)
        for obstacle in terms.obstacles(play[self.character], ware, play.ruleset):
            play.limit(False, obstacle.code, **obstacle.values)
        reward = terms.XP_FOR_A_QUIRK if ware.kind == "quirk" and play.ruleset.chapters.talents else 0
        ledger.transfer(play, self.character, price, Sum(xp=reward), name, invests=not ware.consumable)

    def _catch_up(self, play: InfinityPlay, ware: InfinityEntry, owned: Holding) -> Holding:
        """Moves a holding to the entry's present edition, provided that this changes nothing that its owner has."""
        sheet = play[self.character].sheet
        if installation.is_behind(sheet, ware, owned):
            raise RuleError("take_the_edit_first", name=ware.name)
        ownership.save(play, self.character, installation.with_edition(sheet, ware, owned, "en", play.dice.new_id))
        return next(holding for holding in play[self.character].sheet.holdings if holding.id == owned.id)

    def _install(self, play: InfinityPlay, ware: InfinityEntry, owned: Holding | None) -> None:
        sheet = play[self.character].sheet
        if ware.restocks and ware.kind == "item":
            for holding in sheet.holdings:
                # Only things of one edition are counted together.
                if terms.held([holding], ware) and not installation.is_behind(sheet, ware, holding):
                    self.change(play, holding.but(count=holding.count + 1))
                    return
        sheet = installation.with_next_tier(sheet, ware, owned, play.by.language, play.dice.new_id)
        ownership.save(play, self.character, sheet)

    def run(self, play: InfinityPlay) -> None:
        ware, buyer = self.ware(play), play[self.character]
        level = terms.level_of(buyer, ware)
        owned = terms.held(buyer.sheet.holdings, ware) if level else None
        check_alive(play, self.character)
        if level >= len(ware.tiers) or self.level not in (None, level):
            raise RuleError("already_owned", character=buyer.name, name=ware.name)
        price = Sum() if self.gift else self._price(play, ware, level)
        self.check_edition(ware)
        if owned and owned.edition != ware.edition:
            owned = self._catch_up(play, ware, owned)
        rank = ware.tiers[level].rank if len(ware.tiers) > 1 else None
        name = phrase(WORDS["at_rank"], name=ware.name, rank=rank) if rank else ware.name
        if self.gift:
            play.check_gm()
        else:
            self._pay(play, ware, price, name)
        buyer, balance = play[self.character], str(ledger.balance(play[self.character].sheet))
        code = "given" if self.gift else "bought"
        play.emit(code, character=buyer, name=name, price=str(price), balance=balance, only=buyer.open_to)
        self._install(play, ware, owned)
        if ware.kind == "armour":
            carry_spares(play, self.character, buyer.sheet)
        play.result |= {"price": str(price), "balance": balance}


class TakeUpdate(EntryCommand):
    """Takes an entry as it has been edited since it was bought, for nothing, or keeps it as it was.

    The GM may also name a `row` that only shares the name, as one from another campaign may, to make it this entry.
    """

    type: Literal["take_update"] = "take_update"
    row: Key
    accept: bool = True

    def _holding(self, play: InfinityPlay, ware: InfinityEntry) -> Holding:
        holdings = play[self.character].sheet.holdings
        holding = next((holding for holding in holdings if holding.id == self.row), None)
        if holding and holding.entry == ware.id and holding.edition != ware.edition:
            return holding
        if holding and self.accept and holding is terms.namesake(holdings, ware):
            play.check_gm()
            return holding
        raise RuleError("nothing_to_update")

    def run(self, play: InfinityPlay) -> None:
        ware, owner = self.ware(play), play[self.character]
        old = self._holding(play, ware)
        self.check_edition(ware)
        play.emit("took_update" if self.accept else "kept_edition", character=owner, name=ware.name, only=owner.open_to)
        if self.accept:
            sheet = installation.with_edition(owner.sheet, ware, old, play.by.language, play.dice.new_id)
            ownership.save(play, self.character, sheet)
        else:
            self.change(play, old.but(declined=ware.edition))


COMMANDS = (BuyEntry, TakeUpdate)
