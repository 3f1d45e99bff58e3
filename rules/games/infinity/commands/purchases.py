"""These commands give the GM's awards, and spend them on things that are not in the catalogue.

There are three currencies: points, XP, and side plots (支線), which are ranked from D up to S.
"""

from typing import Any, Literal, NamedTuple

from pydantic import Field

from rules.core.base import Label, Line
from rules.core.commands.base import CharacterCommand
from rules.core.commands.characters import rewrite_sheet
from rules.core.figures import Step, Working
from rules.core.text import Name, phrase
from rules.errors import InvalidError, RuleError
from rules.games.infinity.derived import scores
from rules.games.infinity.economy import ledger, sums
from rules.games.infinity.economy.sums import SignedSumText, Sum, SumText
from rules.games.infinity.sheet.rows import Feat
from rules.games.infinity.sheet.traits import (
    HIGHEST_SKILL,
    RANKS,
    SKILLS_WITH_FIELDS,
    Attribute,
    Skill,
    skill_name,
    without_field,
)
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS

SPECIALTY_LEVELS = (3, 4)
"""Each of these levels of a skill earns one specialty at the lower price."""

PLOTS_PER_HIGHER_PLOT = 3


class Award(CharacterCommand):
    """Gives points, side plots and XP, written as `DD+4600+10XP`. With a minus in front, it takes all that away."""

    gm_only = True
    type: Literal["award"] = "award"
    amount: SignedSumText
    reason: Line = ""

    def _take_away(self, play: InfinityPlay, amount: Sum, ledger_text: Name) -> None:
        """Takes the amount from the character. Raises RuleError if they do not hold all of it."""
        character = play[self.character]
        balance = ledger.balance(character.sheet)
        if not sums.covers(balance, amount):
            raise RuleError("cannot_take", character=character.name, amount=str(amount), balance=str(balance))
        ledger.transfer(play, self.character, amount, Sum(), ledger_text)

    def run(self, play: InfinityPlay) -> None:
        amount, is_penalty = sums.parse_signed_sum(self.amount)
        ledger_text = self.reason or WORDS["award"]
        if is_penalty:
            self._take_away(play, amount, ledger_text)
        else:
            ledger.transfer(play, self.character, Sum(), amount, ledger_text)
        character = play[self.character]
        play.emit(
            "docked" if is_penalty else "awarded",
            character=character,
            amount=str(amount),
            balance=str(ledger.balance(character.sheet)),
            comment=self.reason,
            only=character.open_to,
        )

    def preview(self, play: InfinityPlay) -> Working:
        """Shows how the amount was read. This is the same whichever character gets it."""
        amount, is_penalty = sums.parse_signed_sum(self.amount)
        sign = "−" if is_penalty else "+"
        steps = []
        if amount.plots:
            steps.append(Step(label=WORDS["plots"], shows=f"{sign}{Sum(plots=amount.plots)}"))
        if amount.points:
            steps.append(Step(label=WORDS["points"], shows=f"{sign}{amount.points:,}"))
        if amount.xp:
            steps.append(Step(label=WORDS["xp"], shows=f"{sign}{amount.xp:,}"))
        caption = WORDS["each_loses" if is_penalty else "each_gets"]
        return Working(steps=tuple(steps), result=str(amount), caption=caption)


class Offer(NamedTuple):
    """An offer says what a purchase is called, what it costs and what the buyer gets."""

    name: Name
    price: Sum
    sheet_patch: dict[str, Any]
    """This is merged into the sheet, as an edit by hand would be."""
    received: Sum | None = None
    """A trade pays this currency back."""


class Purchase(CharacterCommand):
    """This is the base of the commands that buy from the Lord God. Each subclass makes its own offer."""

    def offer(self, play: InfinityPlay) -> Offer:
        raise NotImplementedError

    def run(self, play: InfinityPlay) -> None:
        offer = self.offer(play)
        ledger.check_between_films(play)
        if offer.received is None:
            # What is spent on lasting things still counts toward the character's worth.
            ledger.transfer(play, self.character, offer.price, Sum(), offer.name, invests=True)
        else:
            ledger.transfer(play, self.character, offer.price, offer.received, offer.name)

        buyer = play[self.character]
        price = str(offer.price)
        balance = str(ledger.balance(buyer.sheet))
        play.emit("bought", character=buyer, name=offer.name, price=price, balance=balance, only=buyer.open_to)
        rewrite_sheet(play, self.character, offer.sheet_patch)
        play.result |= {"price": price, "balance": balance}

    def preview(self, play: InfinityPlay) -> Working:
        """Shows the price beside what the buyer holds."""
        offer = self.offer(play)
        balance = ledger.balance(play[self.character].sheet)
        return Working(
            steps=(Step(label=WORDS["held"], shows=str(balance)),),
            result=str(offer.price),
            caption=phrase(WORDS["price_of"], name=offer.name),
        )


def _name_of_raise(name: Name, old_level: int) -> Name:
    """Returns the name of a purchase that raises something by one level, with the levels before and after."""
    return phrase(WORDS["raised"], name=name, before=old_level, after=old_level + 1)


class BuyAttribute(Purchase):
    """Raises an attribute by one, for points or XP."""

    type: Literal["buy_attribute"] = "buy_attribute"
    attribute: Attribute
    pay: Literal["points", "xp"] = "points"

    def offer(self, play: InfinityPlay) -> Offer:
        prices = play.ruleset.prices
        score = getattr(play[self.character].sheet.attributes, self.attribute)
        if self.pay == "points":
            price = Sum(points=score * prices.attribute_points)
        else:
            price = Sum(xp=score * prices.attribute_xp)
        name = _name_of_raise(WORDS[self.attribute], score)
        return Offer(name, price, {"attributes": {self.attribute: score + 1}})


class BuySkill(Purchase):
    """Raises a skill by one, for XP."""

    type: Literal["buy_skill"] = "buy_skill"
    skill: Skill
    field: Label | None = Field(
        None, description="The field of a skill that is taken per field, if `skill` does not name one."
    )

    def _skill_with_field(self) -> str:
        """Returns the skill's key on the sheet. Raises InvalidError for a field on a skill that has no fields."""
        if not self.field:
            return self.skill
        if without_field(self.skill) not in SKILLS_WITH_FIELDS:
            raise InvalidError("skill_takes_no_field", field="field", skill=skill_name(self.skill))
        return f"{without_field(self.skill)}:{self.field}"

    def offer(self, play: InfinityPlay) -> Offer:
        prices = play.ruleset.prices
        skill = self._skill_with_field()
        level = scores.skill_level(play[self.character], skill)
        if level >= HIGHEST_SKILL:
            raise RuleError("skill_at_top", most=HIGHEST_SKILL)
        if level == 0:
            xp = prices.first_skill
        else:
            xp = max(1, (level - 1) * prices.later_skill)
        name = _name_of_raise(skill_name(skill), level)
        return Offer(name, Sum(xp=xp), {"skills": {skill: level + 1}})


class BuySpecialty(Purchase):
    """Adds a specialty, for XP. Levels 3 and 4 of its skill each allow one at a lower price."""

    type: Literal["buy_specialty"] = "buy_specialty"
    name: Label
    skill: Skill

    def offer(self, play: InfinityPlay) -> Offer:
        prices = play.ruleset.prices
        character = play[self.character]
        specialties = character.sheet.specialties
        skill_level = scores.skill_level(character, self.skill)
        discounts_earned = sum(skill_level >= level for level in SPECIALTY_LEVELS)
        discounts_used = sum(specialty.earned and specialty.skill == self.skill for specialty in specialties)
        is_discounted = discounts_used < discounts_earned
        xp = prices.earned_specialty if is_discounted else prices.specialty
        new_specialty = {"name": self.name, "skill": self.skill, "earned": is_discounted}
        return Offer(self.name, Sum(xp=xp), {"specialties": [*specialties, new_specialty]})


def _index_of_feat(feats: tuple[Feat, ...], name: str) -> int | None:
    for index, feat in enumerate(feats):
        if feat.name == name:
            return index
    return None


class BuyFeat(Purchase):
    """Buys the next level of the feat with this name, for XP."""

    type: Literal["buy_feat"] = "buy_feat"
    name: Label
    team: bool = Field(False, description="It is a team feat, which costs more. Its later levels are team feats too.")

    def offer(self, play: InfinityPlay) -> Offer:
        feats = play[self.character].sheet.feats
        rows = [feat.model_dump() for feat in feats]
        index = _index_of_feat(feats, self.name)
        if index is None:
            old_level = 0
            is_team_feat = self.team
            rows.append({"name": self.name, "level": 1, "team": is_team_feat})
        else:
            old_level = feats[index].level
            is_team_feat = feats[index].team or self.team
            rows[index].update(level=old_level + 1, team=is_team_feat)

        prices = play.ruleset.prices
        xp_per_level = prices.team_feat if is_team_feat else prices.feat
        price = Sum(xp=(old_level + 1) * xp_per_level)
        return Offer(_name_of_raise(self.name, old_level), price, {"feats": rows})


class Buy(Purchase):
    """Buys anything else from the Lord God, at the price given, and adds it to the items."""

    type: Literal["buy"] = "buy"
    name: Label
    price: SumText = Field(description="The price is written as the game writes it, such as `C+1500`.")

    def offer(self, play: InfinityPlay) -> Offer:
        items = [*play[self.character].sheet.items, {"name": self.name}]
        return Offer(self.name, sums.parse_sum(self.price), {"items": items})


class TradePlots(Purchase):
    """Trades three side plots of a rank for one of the next rank. With `split`, it trades the other way."""

    type: Literal["trade_plots"] = "trade_plots"
    rank: Literal["D", "C", "B", "A"] = Field(description="The lower of the two ranks.")
    split: bool = False

    def offer(self, play: InfinityPlay) -> Offer:
        higher_rank = RANKS[RANKS.index(self.rank) + 1]
        lower_plots = Sum(plots={self.rank: PLOTS_PER_HIGHER_PLOT})
        higher_plot = Sum(plots={higher_rank: 1})
        if self.split:
            return Offer(name=str(lower_plots), price=higher_plot, sheet_patch={}, received=lower_plots)
        return Offer(name=str(higher_plot), price=lower_plots, sheet_patch={}, received=higher_plot)


COMMANDS = (Award, BuyAttribute, BuySkill, BuySpecialty, BuyFeat, Buy, TradePlots)
