"""Awards from the GM, and what a character buys with them."""

from typing import Any, Literal

from pydantic import Field

from rules.core.base import Label, Line
from rules.core.commands.base import CharacterCommand
from rules.core.commands.characters import rewrite_sheet
from rules.core.figures import Step, Working
from rules.core.text import Name, phrase
from rules.errors import InvalidError, RuleError
from rules.games.infinity import derived, ledger
from rules.games.infinity.ledger import SignedSumText, Sum, SumText
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import (
    HIGHEST_SKILL,
    PER_FIELD,
    RANKS,
    WORDS,
    Attribute,
    Rank,
    Skill,
    kind_of,
    skill_name,
)

SPECIALTY_LEVELS = (3, 4)


class Award(CharacterCommand):
    """Gives points, side plots and XP, written as `DD+4600+10XP`. With a minus in front, it takes all that away."""

    gm_only = True
    type: Literal["award"] = "award"
    amount: SignedSumText
    reason: Line = ""

    def run(self, play: InfinityPlay) -> None:
        amount, taken = ledger.read_signed(self.amount)
        held = ledger.balance(play[self.character].sheet)
        if not taken:
            ledger.transfer(play, self.character, Sum(), amount, self.reason or WORDS["award"])
        elif ledger.covers(held, amount):
            ledger.transfer(play, self.character, amount, Sum(), self.reason or WORDS["award"])
        else:
            raise RuleError("cannot_take", character=play[self.character].name, amount=str(amount), balance=str(held))
        character = play[self.character]
        play.emit(
            "docked" if taken else "awarded",
            character=character,
            amount=str(amount),
            balance=str(ledger.balance(character.sheet)),
            comment=self.reason,
            only=character.open_to,
        )

    def preview(self, play: InfinityPlay) -> Working:
        """How the amount was read, which is the same for whoever gets it."""
        amount, taken = ledger.read_signed(self.amount)
        sign, steps = "−" if taken else "+", []
        if amount.plots:
            steps.append(Step(label=WORDS["plots"], shows=f"{sign}{Sum(plots=amount.plots)}"))
        for name, number in (("points", amount.points), ("xp", amount.xp)):
            if number:
                steps.append(Step(label=WORDS[name], shows=f"{sign}{number:,}"))
        return Working(steps=tuple(steps), result=str(amount), caption=WORDS["each_loses" if taken else "each_gets"])


class Purchase(CharacterCommand):
    def offer(self, play: InfinityPlay) -> tuple[Name, Sum, dict[str, Any]]:
        """What is bought, its price, and the change to the sheet."""
        raise NotImplementedError

    def gains(self) -> Sum:
        return Sum()

    def run(self, play: InfinityPlay) -> None:
        name, price, patch = self.offer(play)
        ledger.check_with_the_lord_god(play)
        ledger.transfer(play, self.character, price, self.gains(), name, invests=self.gains() == Sum())
        character = play[self.character]
        balance = str(ledger.balance(character.sheet))
        play.emit("bought", character=character, name=name, price=str(price), balance=balance, only=character.open_to)
        rewrite_sheet(play, self.character, patch)
        play.result |= {"price": str(price), "balance": balance}

    def preview(self, play: InfinityPlay) -> Working:
        name, price, _ = self.offer(play)
        held = Step(label=WORDS["held"], shows=str(ledger.balance(play[self.character].sheet)))
        return Working(steps=(held,), result=str(price), caption=phrase(WORDS["price_of"], name=name))


def _raised(name: Name, level: int) -> Name:
    return phrase(WORDS["raised"], name=name, before=level, after=level + 1)


class BuyAttribute(Purchase):
    """Raises an attribute by one, for points or XP."""

    type: Literal["buy_attribute"] = "buy_attribute"
    attribute: Attribute
    pay: Literal["points", "xp"] = "points"

    def offer(self, play: InfinityPlay) -> tuple[Name, Sum, dict[str, Any]]:
        now, prices = getattr(play[self.character].sheet.attributes, self.attribute), play.ruleset.prices
        price = Sum(points=now * prices.attribute_points) if self.pay == "points" else Sum(xp=now * prices.attribute_xp)
        return _raised(WORDS[self.attribute], now), price, {"attributes": {self.attribute: now + 1}}


class BuySkill(Purchase):
    """Raises a skill by one, for XP."""

    type: Literal["buy_skill"] = "buy_skill"
    skill: Skill
    field: Label | None = Field(None, description="For a skill taken per field, if `skill` does not name one.")

    def offer(self, play: InfinityPlay) -> tuple[Name, Sum, dict[str, Any]]:
        if self.field and kind_of(self.skill) not in PER_FIELD:
            raise InvalidError("skill_takes_no_field", field="field", skill=skill_name(self.skill))
        skill = f"{kind_of(self.skill)}:{self.field}" if self.field else self.skill
        now, prices = derived.skill(play[self.character], skill), play.ruleset.prices
        if now >= HIGHEST_SKILL:
            raise RuleError("skill_at_top", most=HIGHEST_SKILL)
        price = max(1, (now - 1) * prices.later_skill) if now else prices.first_skill
        return _raised(skill_name(skill), now), Sum(xp=price), {"skills": {skill: now + 1}}


class BuySpecialty(Purchase):
    """Adds a specialty, for XP. Levels 3 and 4 of its skill each allow one at a lower price."""

    type: Literal["buy_specialty"] = "buy_specialty"
    name: Label
    skill: Skill

    def offer(self, play: InfinityPlay) -> tuple[Name, Sum, dict[str, Any]]:
        character, prices = play[self.character], play.ruleset.prices
        allowed = sum(derived.skill(character, self.skill) >= level for level in SPECIALTY_LEVELS)
        used = sum(row.earned and row.skill == self.skill for row in character.sheet.specialties)
        earned = used < allowed
        rows = [*character.sheet.specialties, {"name": self.name, "skill": self.skill, "earned": earned}]
        return self.name, Sum(xp=prices.earned_specialty if earned else prices.specialty), {"specialties": rows}


class BuyFeat(Purchase):
    """Buys the next level of the feat with this name, for XP."""

    type: Literal["buy_feat"] = "buy_feat"
    name: Label
    team: bool = Field(False, description="A team feat, which costs more. Its later levels remember that.")

    def offer(self, play: InfinityPlay) -> tuple[Name, Sum, dict[str, Any]]:
        feats, prices = play[self.character].sheet.feats, play.ruleset.prices
        known = next((feat for feat in feats if feat.name == self.name), None)
        now, team = (known.level, known.team or self.team) if known else (0, self.team)
        bought = {"name": self.name, "level": now + 1, "team": team}
        rows = [feat.model_dump() | (bought if feat is known else {}) for feat in feats]
        if known is None:
            rows.append(bought)
        price = (now + 1) * (prices.team_feat if team else prices.feat)
        return _raised(self.name, now), Sum(xp=price), {"feats": rows}


class Buy(Purchase):
    """Buys anything else from the Lord God, at the price given, and adds it to the items."""

    type: Literal["buy"] = "buy"
    name: Label
    price: SumText = Field(description="Such as `C+1500`.")

    def offer(self, play: InfinityPlay) -> tuple[Name, Sum, dict[str, Any]]:
        return self.name, ledger.read(self.price), {"items": [*play[self.character].sheet.items, {"name": self.name}]}


class TradePlots(Purchase):
    """Trades three side plots of a rank for one of the next or, with `split`, one of the next for three."""

    type: Literal["trade_plots"] = "trade_plots"
    rank: Literal["D", "C", "B", "A"] = Field(description="The lower of the two.")
    split: bool = False

    def sides(self) -> tuple[Sum, Sum]:
        higher: Rank = RANKS[RANKS.index(self.rank) + 1]
        three, one = Sum(plots={self.rank: 3}), Sum(plots={higher: 1})
        return (one, three) if self.split else (three, one)

    def gains(self) -> Sum:
        return self.sides()[1]

    def offer(self, play: InfinityPlay) -> tuple[Name, Sum, dict[str, Any]]:
        return str(self.gains()), self.sides()[0], {}


COMMANDS = (Award, BuyAttribute, BuySkill, BuySpecialty, BuyFeat, Buy, TradePlots)
