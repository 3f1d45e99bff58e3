"""These commands buy from the catalogue, and take up later edits to what was bought.

An entry of the catalogue has tiers, which are bought in order. Buying copies the entry to the sheet as a holding.
Each edit makes a new edition of the entry, and a holding keeps its own edition until its owner takes the edit.
"""

from typing import Literal

from pydantic import Field

from rules.core.base import Key
from rules.core.commands.base import CharacterCommand
from rules.core.goods.armour import carry_spares
from rules.core.parts.catalogue import may_see
from rules.core.play import AnyPlay
from rules.core.text import Name, phrase
from rules.core.updates.pending import PendingEdit
from rules.errors import MissingError, RuleError
from rules.games.infinity.commands.recovery import check_alive
from rules.games.infinity.economy import ledger, sums
from rules.games.infinity.economy.sums import Sum, SumText
from rules.games.infinity.sheet.rows import Holding
from rules.games.infinity.shop import eligibility, installation, ownership
from rules.games.infinity.shop.state import InfinityEntry
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


def _replace_holding(play: InfinityPlay, character_id: str, new_holding: Holding) -> None:
    """Puts a changed holding on the sheet, in place of the one with the same id."""
    sheet = play[character_id].sheet
    holdings = list(sheet.holdings)
    for index, holding in enumerate(holdings):
        if holding.id == new_holding.id:
            holdings[index] = new_holding
    ownership.save_holdings(play, character_id, sheet.but(holdings=tuple(holdings)))


def _name_of_tier(entry: InfinityEntry, level: int) -> Name:
    """Returns the entry's name. If it has several tiers, the name includes the rank of this one."""
    rank = entry.tiers[level].rank
    if rank and len(entry.tiers) > 1:
        return phrase(WORDS["at_rank"], name=entry.name, rank=rank)
    return entry.name


def _find_entry(play: InfinityPlay, entry_id: str) -> InfinityEntry:
    """Returns an entry. Raises MissingError if the sender cannot see it, and RuleError if it is only proposed."""
    entry = play.others.get(entry_id)
    if not isinstance(entry, InfinityEntry) or not may_see(play.by, entry):
        raise MissingError
    if entry.proposed_by:
        raise RuleError("only_proposed", name=entry.name)
    return entry


class BuyEntry(CharacterCommand):
    """Pays for an entry of the catalogue, or for its next tier, and puts it on the sheet."""

    type: Literal["buy_entry"] = "buy_entry"
    entry: Key
    edition: Key | None = Field(
        None, description="The edition that the sender saw. The command is refused if the entry has changed since."
    )
    other_price: bool = Field(False, description="Pays the second price of an entry that has two, such as one in XP.")
    level: int | None = Field(
        None,
        ge=0,
        description="The command is refused unless exactly this many tiers are owned, so a second tap buys nothing.",
    )
    gift: bool = Field(False, description="GM only: the entry costs nothing, as if it were found in a film.")
    price: SumText | None = Field(
        None, description="The price that the buyer saw. The command is refused if the price has changed since."
    )

    def needs(self) -> tuple[str]:
        """Returns the id of the entry, so that it is loaded before the command runs."""
        return (self.entry,)

    def _checked_price(self, play: InfinityPlay, entry: InfinityEntry, level: int) -> Sum:
        """Returns the price of the next tier. Raises RuleError if it is not the price that the buyer saw."""
        other_price = entry.tiers[level].other_price
        if self.other_price and other_price:
            price = sums.parse_sum(other_price)
        else:
            price = sums.parse_sum(entry.price(level, play.ruleset.prices.feat) or "0")
        if self.price is not None and sums.parse_sum(self.price) != price:
            raise RuleError("entry_price_changed", name=entry.name, price=str(price))
        return price

    def _pay(self, play: InfinityPlay, entry: InfinityEntry, price: Sum, ledger_text: Name) -> None:
        """Checks that the character may buy the entry, and takes its price. Taking a quirk earns XP."""
        ledger.check_between_films(play)
        for obstacle in eligibility.obstacles(play[self.character], entry, play.ruleset):
            play.refuse_unless_forced(obstacle.code, **obstacle.values)
        reward = Sum()
        if entry.kind == "quirk" and play.ruleset.chapters.talents:
            reward = Sum(xp=eligibility.XP_FOR_A_QUIRK)
        ledger.transfer(play, self.character, price, reward, ledger_text, invests=not entry.consumable)

    def _move_to_latest_edition(self, play: InfinityPlay, entry: InfinityEntry, owned: Holding) -> Holding:
        """Returns the holding, moved to the entry's latest edition.

        Raises RuleError if that would change what the owner has, because they must agree to such an edit first.
        """
        sheet = play[self.character].sheet
        if installation.has_pending_edit(sheet, entry, owned):
            raise RuleError("take_the_edit_first", name=entry.name)
        updated_sheet = installation.with_edition(sheet, entry, owned, "en", play.dice.new_id)
        ownership.save_holdings(play, self.character, updated_sheet)
        return next(holding for holding in play[self.character].sheet.holdings if holding.id == owned.id)

    def _install(self, play: InfinityPlay, entry: InfinityEntry, owned: Holding | None) -> None:
        """Puts the next tier on the sheet. Another copy of an item that the character has only adds to its count."""
        sheet = play[self.character].sheet
        if entry.can_be_bought_again and entry.kind == "item":
            for holding in sheet.holdings:
                # Only things of one edition are counted together.
                if eligibility.find_holding([holding], entry) and not installation.has_pending_edit(
                    sheet, entry, holding
                ):
                    _replace_holding(play, self.character, holding.but(count=holding.count + 1))
                    return
        sheet = installation.with_next_tier(sheet, entry, owned, play.by.language, play.dice.new_id)
        ownership.save_holdings(play, self.character, sheet)

    def run(self, play: InfinityPlay) -> None:
        entry = _find_entry(play, self.entry)
        buyer = play[self.character]
        # The number of tiers that are owned is also the index of the next one.
        level = eligibility.tiers_owned(buyer, entry)
        owned = eligibility.find_holding(buyer.sheet.holdings, entry) if level else None
        check_alive(play, self.character)
        is_second_tap = self.level is not None and self.level != level
        if level >= len(entry.tiers) or is_second_tap:
            raise RuleError("already_owned", character=buyer.name, name=entry.name)
        price = Sum() if self.gift else self._checked_price(play, entry, level)
        if self.edition is not None and self.edition != entry.edition:
            raise RuleError("ware_changed")
        if owned and owned.edition != entry.edition:
            owned = self._move_to_latest_edition(play, entry, owned)

        name = _name_of_tier(entry, level)
        if self.gift:
            play.check_gm()
        else:
            self._pay(play, entry, price, name)
        buyer = play[self.character]
        balance = str(ledger.balance(buyer.sheet))
        code = "given" if self.gift else "bought"
        play.emit(code, character=buyer, name=name, price=str(price), balance=balance, only=buyer.open_to)

        self._install(play, entry, owned)
        if entry.kind == "armour":
            carry_spares(play, self.character, buyer.sheet)
        play.result |= {"price": str(price), "balance": balance}


class HoldingEdit(PendingEdit):
    """This is the edit of a catalogue entry, as it bears on one holding. Taking it costs nothing."""

    def __init__(self, entry: InfinityEntry, holding: Holding) -> None:
        self.entry = entry
        self.holding = holding
        self.name = entry.name
        self.edition = entry.edition

    def take(self, play: AnyPlay, character_id: str) -> None:
        old_sheet = play[character_id].sheet
        sheet = installation.with_edition(old_sheet, self.entry, self.holding, play.by.language, play.dice.new_id)
        ownership.save_holdings(play, character_id, sheet)

    def decline(self, play: AnyPlay, character_id: str) -> None:
        _replace_holding(play, character_id, self.holding.but(declined=self.edition))


def pending_edit(play: InfinityPlay, character_id: str, row_id: str, entry_id: str, accept: bool) -> HoldingEdit:
    """Returns the edit that an entry has for a holding. Raises RuleError if it has none."""
    entry = _find_entry(play, entry_id)
    holdings = play[character_id].sheet.holdings
    for holding in holdings:
        if holding.id != row_id:
            continue
        if holding.entry == entry.id and holding.edition != entry.edition:
            return HoldingEdit(entry, holding)
        if accept and holding is eligibility.find_namesake(holdings, entry):
            play.check_gm()
            return HoldingEdit(entry, holding)
    raise RuleError("nothing_to_update")


COMMANDS = (BuyEntry,)
