"""Creating a character by spending points. Going over a budget gives a warning, and does not block anything."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from rules.core.base import Frozen, Key, Label, Level, Typed, View
from rules.core.creation import Draft, Option, options
from rules.core.figures import Value
from rules.core.text import Text, phrase
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.model import Attributes, InfinitySheet, SkillLevel
from rules.games.infinity.sheet.traits import (
    ATTRIBUTES_OF,
    GROUPS,
    SKILLS_OF,
    SKILLS_WITH_FIELDS,
    Group,
    Skill,
    Vice,
    Virtue,
)
from rules.games.infinity.views.sheet import values
from rules.games.infinity.words import WORDS

FormRow = Literal["0", "1", "2", "3", "4"]
"""The form has numbered rows for specialties, feats and languages."""
FORM_ROWS: tuple[FormRow, ...] = get_args(FormRow)
LANGUAGE_ROWS = 3

# The physical, mental and social groups each get one of three allowances. Free points can go to any group.
ATTRIBUTE_ALLOWANCES = (3, 2, 1)
FREE_ATTRIBUTE_POINTS = 3
SKILL_ALLOWANCES = (6, 5, 4)
FREE_SKILL_POINTS = 5

SPECIALTIES = 3
FEAT_POINTS = 5
LANGUAGE_POINTS_PER_INTELLIGENCE = 2
HIGHEST_STARTING_SKILL = 3


class Pick(Frozen):
    """A row of the form for a specialty, a feat or a language. It counts once it has a name."""

    name: Label | None = None
    skill: Skill = "athletics"
    level: Annotated[int, Field(ge=1, le=15), Typed] = 1


class Budget(View):
    """The points that are spent on one thing, and the points that are allowed for it."""

    name: Text
    spent: int
    allowed: int


class Dot(View):
    """An attribute or a skill on the form, where it is shown as a row of dots."""

    id: str
    name: Text
    value: Level
    per_field: bool = False
    field: str | None = None


class DotGroup(View):
    """The physical, mental or social attributes or skills, with the group's budget."""

    budget: Budget
    dots: tuple[Dot, ...]


class DraftPage(View):
    """Everything that the creation form shows."""

    attributes: tuple[DotGroup, ...]
    skills: tuple[DotGroup, ...]
    all_skills: tuple[Dot, ...]
    budgets: dict[str, Budget]
    warnings: tuple[Text, ...]
    unspent: tuple[Text, ...]
    picks: dict[str, tuple[Pick, ...]]
    values: tuple[Value, ...]
    weapons: tuple[Option, ...]
    armours: tuple[Option, ...]
    missing: None = None


@dataclass(frozen=True)
class Section:
    """The attributes or the skills of the form: three groups, and the free points that they share."""

    groups: tuple[DotGroup, ...]
    free_points: Budget

    @property
    def budgets(self) -> list[Budget]:
        group_budgets = [group.budget for group in self.groups]
        return [*group_budgets, self.free_points]


def attribute_cost(score: int) -> int:
    """Returns the points that a score costs. The first dot is free, and from the fifth on each costs two."""
    bought_dots = max(0, score - 1)
    dots_that_cost_double = max(0, score - 4)
    return bought_dots + dots_that_cost_double


def _make_section(
    dots: Mapping[Group, list[Dot]], spent: Mapping[Group, int], allowances: tuple[int, ...], free: int, name: Text
) -> Section:
    """Returns a section with its budgets. What a group spends past its allowance comes out of the `free` points.

    The largest allowance goes to the group that spends most, which is never the worse choice.
    """
    biggest_spender_first = sorted(GROUPS, key=lambda group: -spent[group])
    allowed = dict(zip(biggest_spender_first, allowances, strict=True))

    groups = []
    overspent = 0
    for group in GROUPS:
        budget = Budget(name=WORDS[group], spent=spent[group], allowed=allowed[group])
        groups.append(DotGroup(budget=budget, dots=tuple(dots[group])))
        overspent += max(0, budget.spent - budget.allowed)
    return Section(tuple(groups), Budget(name=name, spent=overspent, allowed=free))


def _pick_budgets(sheet: InfinitySheet) -> dict[str, Budget]:
    """Returns the budgets for specialties, feats and languages."""
    feat_levels = sum(feat.level for feat in sheet.feats)
    language_levels = sum(language.level for language in sheet.languages)
    language_points = LANGUAGE_POINTS_PER_INTELLIGENCE * sheet.attributes.intelligence
    return {
        "specialties": Budget(name=WORDS["specialties"], spent=len(sheet.specialties), allowed=SPECIALTIES),
        "feats": Budget(name=WORDS["feats"], spent=feat_levels, allowed=FEAT_POINTS),
        "languages": Budget(name=WORDS["languages"], spent=language_levels, allowed=language_points),
    }


def _unspent_reminders(attributes: Section, skills: Section, pick_budgets: Mapping[str, Budget]) -> tuple[Text, ...]:
    """Returns a reminder for each part of the form that has points left to spend."""
    budgets_by_part = {"attributes": attributes.budgets, "skills": skills.budgets}
    for part, budget in pick_budgets.items():
        budgets_by_part[part] = [budget]

    reminders = []
    for part, budgets in budgets_by_part.items():
        points_left = sum(max(0, budget.allowed - budget.spent) for budget in budgets)
        if points_left:
            reminders.append(phrase(WORDS["unspent"], name=WORDS[part], count=points_left))
    return tuple(reminders)


def _sheet_rows(picks: Mapping[FormRow, Pick], extra_field: str) -> list[dict[str, Any]]:
    """Returns the picks that have a name as data for a sheet's rows. Each has its name and one more field."""
    rows = []
    for form_row in sorted(picks):
        pick = picks[form_row]
        if pick.name:
            rows.append(pick.model_dump(include={"name", extra_field}))
    return rows


def _form_rows(picks: Mapping[FormRow, Pick], count: int) -> tuple[Pick, ...]:
    """Returns the first `count` rows of the form, with a blank pick in each that is not filled in."""
    return tuple(picks.get(form_row, Pick()) for form_row in FORM_ROWS[:count])


class InfinityDraft(Draft):
    """The choices that a player has made so far on the creation form."""

    attributes: Attributes = Attributes()
    skills: dict[Skill, SkillLevel] = Field({}, max_length=100)
    fields: dict[Literal["crafts", "expression"], Annotated[Label, Field(pattern=r"^[^.]{1,40}$")]] = {}
    specialties: dict[FormRow, Pick] = {}
    feats: dict[FormRow, Pick] = {}
    languages: dict[FormRow, Pick] = {}
    virtue: Virtue | None = None
    vice: Vice | None = None
    weapon: Key | None = None
    armour: Key | None = None

    def _field_of(self, skill: str) -> str | None:
        """Returns the field that the player has chosen for Crafts or Expression, or None if the skill has none."""
        for skill_with_field, field in self.fields.items():
            if skill_with_field == skill:
                return field
        return None

    def _trained_skills(self) -> dict[str, int]:
        """Returns the skills that have a level, under the keys that a sheet uses, such as `crafts:joinery`."""
        skills = {}
        for skill, level in self.skills.items():
            if not level:
                continue
            field = self._field_of(skill)
            if field is None:
                skills[skill] = level
            else:
                skills[f"{skill}:{field}"] = level
        return skills

    def finished(self, ruleset: InfinityRuleset) -> InfinitySheet:
        """Returns the sheet that these choices make. A weapon or armour that is not in the library is left out."""
        return InfinitySheet.model_validate(
            {
                "attributes": self.attributes,
                "skills": self._trained_skills(),
                "specialties": _sheet_rows(self.specialties, "skill"),
                "feats": _sheet_rows(self.feats, "level"),
                "languages": _sheet_rows(self.languages, "level"),
                "virtue": self.virtue,
                "vice": self.vice,
                "weapons": [weapon for key, weapon in ruleset.weapons.items() if key == self.weapon],
                "armour": [armour for key, armour in ruleset.armour.items() if key == self.armour],
            }
        )

    def _attribute_section(self) -> Section:
        """Returns the attributes of the form, with what they cost."""
        dots = {}
        spent = {}
        for group in GROUPS:
            dots[group] = [self._attribute_dot(attribute) for attribute in ATTRIBUTES_OF[group]]
            spent[group] = sum(attribute_cost(dot.value) for dot in dots[group])
        return _make_section(dots, spent, ATTRIBUTE_ALLOWANCES, FREE_ATTRIBUTE_POINTS, WORDS["free_attribute_points"])

    def _attribute_dot(self, attribute: str) -> Dot:
        return Dot(id=attribute, name=WORDS[attribute], value=getattr(self.attributes, attribute))

    def _skill_section(self) -> Section:
        """Returns the skills of the form. Each level costs one point."""
        dots = {}
        spent = {}
        for group in GROUPS:
            dots[group] = [self._skill_dot(skill) for skill in SKILLS_OF[group]]
            spent[group] = sum(dot.value for dot in dots[group])
        return _make_section(dots, spent, SKILL_ALLOWANCES, FREE_SKILL_POINTS, WORDS["free_skill_points"])

    def _skill_dot(self, skill: str) -> Dot:
        level = self.skills.get(skill, 0)
        takes_a_field = skill in SKILLS_WITH_FIELDS
        return Dot(id=skill, name=WORDS[skill], value=level, per_field=takes_a_field, field=self._field_of(skill))

    def _warnings(self, budgets: Iterable[Budget]) -> tuple[Text, ...]:
        """Returns a warning for each budget that is overspent, and one if a skill is too high to start with."""
        warnings = []
        for budget in budgets:
            if budget.spent > budget.allowed:
                warnings.append(phrase(WORDS["over_budget"], name=budget.name, by=budget.spent - budget.allowed))
        if max(self.skills.values(), default=0) > HIGHEST_STARTING_SKILL:
            warnings.append(phrase(WORDS["skill_too_high"], most=HIGHEST_STARTING_SKILL))
        return tuple(warnings)

    def page(self, ruleset: InfinityRuleset) -> DraftPage:
        """Returns the creation form as it stands, with its budgets and the values that the character would have."""
        sheet = self.finished(ruleset)
        attributes = self._attribute_section()
        skills = self._skill_section()
        pick_budgets = _pick_budgets(sheet)
        budgets = {"attributes": attributes.free_points, "skills": skills.free_points, **pick_budgets}

        all_skills: list[Dot] = []
        for group in skills.groups:
            all_skills += group.dots

        return DraftPage(
            attributes=attributes.groups,
            skills=skills.groups,
            all_skills=tuple(all_skills),
            budgets=budgets,
            warnings=self._warnings(budgets.values()),
            unspent=_unspent_reminders(attributes, skills, pick_budgets),
            picks={
                "specialties": _form_rows(self.specialties, SPECIALTIES),
                "feats": _form_rows(self.feats, FEAT_POINTS),
                "languages": _form_rows(self.languages, LANGUAGE_ROWS),
            },
            values=values(InfinityCharacter(id="draft", name="draft", sheet=sheet)),
            weapons=options(ruleset.weapons),
            armours=options(ruleset.armour),
        )
