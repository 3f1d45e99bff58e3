"""This module defines the formulas of the derived values, which a campaign's house rules may rewrite."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Annotated, Literal, NamedTuple, Self, get_args

from pydantic import AfterValidator, Field, StringConstraints, ValidationError, ValidationInfo, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError

from rules.core.base import Frozen
from rules.core.text import Language, Name, Text, in_every_language, phrase, say
from rules.dice.arithmetic import read_arithmetic
from rules.dice.openings import plain
from rules.errors import InvalidError
from rules.games.alpha.effects import STATS, Stat
from rules.games.alpha.sheet import DerivedName
from rules.games.alpha.words import WORDS

DERIVED: tuple[DerivedName, ...] = get_args(DerivedName)
LONGEST_FORMULA = 120
BRACED_NAME = re.compile(r"\{(.+?)\}")


class Operand(NamedTuple):
    """This is a number on the sheet that a formula or a typed roll can name."""

    kind: Literal["score", "bonus", "derived"]
    of: Stat | DerivedName

    @property
    def name(self) -> Text:
        if self.kind == "bonus":
            return phrase(WORDS["bonus_of"], stat=WORDS[self.of])
        return WORDS[self.of]


@cache
def operand_names() -> tuple[tuple[Name, Operand], ...]:
    """Returns every name that the dice notation has for a number on the sheet."""
    names: list[tuple[Name, Operand]] = []
    for stat in STATS:
        score = Operand("score", stat)
        bonus = Operand("bonus", stat)
        names += [(stat, score), (score.name, score)]
        names += [(bonus.name, bonus), (f"{stat} bonus", bonus), (f"{stat}加成", bonus)]
    for name in DERIVED:
        value = Operand("derived", name)
        names += [(name, value), (value.name, value)]
    return tuple(names)


@cache
def _operands_by_spelling() -> dict[str, Operand]:
    operands = {}
    for name, operand in operand_names():
        for spelling in in_every_language(name):
            operands[spelling.casefold()] = operand
    return operands


@lru_cache(maxsize=512)
def operands_in(formula: str) -> dict[str, Operand]:
    """Returns what a formula names, by case-folded name. Raises InvalidError if it names what no sheet has."""
    operands = {}
    for name in read_arithmetic(formula).names:
        operand = _operands_by_spelling().get(name.casefold())
        if operand is None:
            raise InvalidError("unknown_operand", label=name)
        operands[name.casefold()] = operand
    return operands


def printed(formula: str, wording: Callable[[Operand], Text]) -> Text:
    """Returns a formula in every language, with `wording` for each number that it names."""

    def in_language(language: Language) -> str:
        words = {name: say(wording(operand), language) for name, operand in operands_in(formula).items()}
        return read_arithmetic(formula).printed(words)

    # This skips validation, because the words may be longer than a line that a user could enter.
    return Text.model_construct(en=in_language("en"), hant=in_language("hant"), hans=in_language("hans"))


def _validate_formula(text: str) -> str:
    """Returns the formula in plain characters, without the equals sign that a spreadsheet would want before it."""
    formula = " ".join(plain(text).split())
    formula = formula.removeprefix("=").strip()
    try:
        operands_in(formula)
    except InvalidError as error:
        raise PydanticCustomError(error.code, "not a formula", error.values) from None
    return formula


DerivedFormula = Annotated[str, StringConstraints(max_length=LONGEST_FORMULA), AfterValidator(_validate_formula)]


class Formulas(Frozen):
    """These give the derived values, in the dice notation's arithmetic. Each default is the author's.

    Here the name of a gauge means its limit. The archetype's and the sheet's bonuses are added to HP and ST afterwards.
    """

    HP: DerivedFormula = "5+{VIT}"
    ST: DerivedFormula = "5+{MND}"
    COR: DerivedFormula = "({MND}+{VIT})/4"
    MOV: DerivedFormula = "({PHY}+{AGI})/2"
    cMOV: DerivedFormula = "{AGI}/4"
    INI: DerivedFormula = "{AGI bonus}"
    FRS: DerivedFormula | None = Field(None, description="Without a formula, each player picks INS or RSN.")
    luck: DerivedFormula = "3*{BLESS}"

    @model_validator(mode="after")
    def _refuse_circles(self, info: ValidationInfo) -> Self:
        """Refuses a value that depends on itself. Of several in one circle, it blames one that has just been edited."""
        replaced = info.context["replaced"].formulas if info.context else self
        edited = [name for name in DERIVED if self.of(name) != replaced.of(name)]
        for name in (*edited, *DERIVED):
            circle = self._circle_from((name,))
            if circle:
                error = PydanticCustomError("circular_formula", "depends on itself", {"circle": " → ".join(circle)})
                details = InitErrorDetails(type=error, loc=(name,), input=self.of(name))
                raise ValidationError.from_exception_data("Formulas", [details])
        return self

    def _circle_from(self, path: tuple[str, ...]) -> tuple[str, ...] | None:
        """Returns the path continued until it is back at its start, or None if the formulas never lead back there."""
        named = self._values_named_by(path[-1])
        if path[0] in named:
            return (*path, path[0])
        for name in named:
            if name not in path:
                circle = self._circle_from((*path, name))
                if circle:
                    return circle
        return None

    def _values_named_by(self, name: str) -> list[str]:
        """Returns the derived values that one value's formula names. The author's formulas name only stats."""
        formula = self.rewritten(name)
        if formula is None:
            return []
        named = {operand.of for operand in operands_in(formula).values()}
        return [other for other in DERIVED if other in named]

    def depth(self, name: str) -> int:
        """Returns the length of the longest chain of other derived values that a value follows from."""
        return max((1 + self.depth(other) for other in self._values_named_by(name)), default=0)

    def of(self, name: str) -> str | None:
        """Returns a derived value's formula. Only foresight may have none."""
        formula: str | None = getattr(self, name)
        return formula

    def rewritten(self, name: str) -> str | None:
        """Returns a derived value's formula if it is the GM's, and None if it is the author's."""
        formula: str | None = getattr(self, name)
        return None if formula == AUTHORS[name] else formula

    def typed(self, name: str, language: Language) -> str:
        """Returns a formula as a reader of this language would type it. In English, the stats' keys are their names."""
        formula = self.of(name) or ""
        if language == "en":
            return formula
        operands = operands_in(formula) if formula else {}
        return BRACED_NAME.sub(lambda found: say(operands[found[1].casefold()].name, language), formula)

    @property
    def worded(self) -> dict[str, Text]:
        """Each formula with the names of what it uses spelled out, for the written rules."""
        texts: dict[str, Text] = {}
        for name in DERIVED:
            formula = self.of(name)
            texts[name] = printed(formula, lambda operand: operand.name) if formula else WORDS["FRS_by_author"]
        return texts

    @property
    def uses(self) -> dict[str, Name]:
        """A sentence for each stat that says which derived values name it, for the written rules. It may be empty."""
        users: dict[str, list[Text]] = {stat: [] for stat in STATS}
        for name in DERIVED:
            formula = self.of(name) or "INS+RSN"
            named = {operand.of for operand in operands_in(formula).values()}
            for stat in named.intersection(STATS):
                users[stat].append(WORDS[name])
        return {stat: phrase(WORDS["counts_towards"], values=names) if names else "" for stat, names in users.items()}


AUTHORS: dict[str, str | None] = {name: field.default for name, field in Formulas.model_fields.items()}
