"""Creating a character by spending points. Going over a budget gives a warning, and does not block anything."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field

from rules.core.base import Frozen, Key, Label, Level, Typed, View
from rules.core.creation import (
    CREATION_WORDS,
    CreationStep,
    Draft,
    ExplainedOption,
    ValueChange,
    dot_levels,
    pick_light_armour,
    pick_one,
    value_changes,
)
from rules.core.figures import Value
from rules.core.play import AnyPlay
from rules.core.text import Language, Text, phrase, say
from rules.dice.source import Dice
from rules.games.infinity.point_buy import (
    ATTRIBUTE_ALLOWANCES,
    FEAT_POINTS,
    FREE_ATTRIBUTE_POINTS,
    FREE_SKILL_POINTS,
    HIGHEST_STARTING_SKILL,
    LANGUAGE_POINTS_PER_INTELLIGENCE,
    SKILL_ALLOWANCES,
    SPECIALTIES,
    attribute_cost,
    free_points_spent,
    share_allowances,
)
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.model import Attributes, InfinitySheet, SkillLevel
from rules.games.infinity.sheet.traits import (
    ATTRIBUTES_OF,
    GROUPS,
    SKILLS_OF,
    SKILLS_WITH_FIELDS,
    Attribute,
    Group,
    Skill,
    Vice,
    Virtue,
)
from rules.games.infinity.suggestion import CONTENT, suggest_attributes, suggest_skills, suggest_weapon
from rules.games.infinity.views.creation import armour_options, character_with, preview_values, weapon_options
from rules.games.infinity.words import WORDS

FormRow = Literal["0", "1", "2", "3", "4"]
"""The form has numbered rows for specialties, feats and languages."""
FORM_ROWS: tuple[FormRow, ...] = get_args(FormRow)
LANGUAGE_ROWS = 3
HIGHEST_PICK = 15

# A row offers this many dots, or the larger number once the player has asked for more.
ATTRIBUTE_DOTS = 5
MORE_ATTRIBUTE_DOTS = 8
MORE_SKILL_DOTS = 5

SKILLS_IN_SAVES = ("athletics", "survival")
"""No other skill is part of a derived value."""


class Pick(Frozen):
    """A row of the form for a specialty, a feat or a language. It counts once it has a name."""

    name: Label | None = None
    skill: Skill = "athletics"
    level: Annotated[int, Field(ge=1, le=HIGHEST_PICK), Typed] = 1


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
    levels: tuple[int, ...] = Field(description="The row of dots offers these levels.")
    hint: Text | None = None
    next_dot: tuple[ValueChange, ...] = Field((), description="One more dot would change these derived values.")
    per_field: bool = False
    field: str | None = None


class DotGroup(View):
    """The physical, mental or social attributes or skills, with the group's budget."""

    id: Group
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
    weapons: tuple[ExplainedOption, ...]
    armours: tuple[ExplainedOption, ...]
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

    def as_step(self, step_id: str) -> CreationStep:
        """Returns the step in which this section is filled in, with the points that are left or overspent."""
        name = WORDS[step_id]
        free_left = self.free_points.allowed - self.free_points.spent
        if free_left < 0:
            warning = phrase(WORDS["over_budget"], name=self.free_points.name, by=-free_left)
            return CreationStep(id=step_id, name=name, done=False, status=warning, warns=True)
        points_left = _points_left(self.budgets)
        if points_left:
            status = phrase(CONTENT.terms["points_left"], count=points_left, free=free_left)
            return CreationStep(id=step_id, name=name, done=False, status=status)
        return CreationStep(id=step_id, name=name, done=True, status=CONTENT.terms["all_spent"])


def _points_left(budgets: Iterable[Budget]) -> int:
    return sum(max(0, budget.allowed - budget.spent) for budget in budgets)


def _make_section(
    dots: Mapping[Group, list[Dot]], spent: Mapping[Group, int], allowances: tuple[int, ...], free: int, name: Text
) -> Section:
    """Returns a section with its budgets. What a group spends past its allowance comes out of the `free` points."""
    allowed = share_allowances(spent, allowances)
    groups = []
    for group in GROUPS:
        budget = Budget(name=WORDS[group], spent=spent[group], allowed=allowed[group])
        groups.append(DotGroup(id=group, budget=budget, dots=tuple(dots[group])))
    return Section(tuple(groups), Budget(name=name, spent=free_points_spent(spent, allowances), allowed=free))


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
        points_left = _points_left(budgets)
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


def _with_picks_added(picks: Mapping[FormRow, Pick], additions: list[Pick], rows: int) -> dict[FormRow, Pick]:
    """Returns the picks with the additions in their blank rows, for as long as there are both."""
    result = {row: pick for row, pick in picks.items() if pick.name}
    blank_rows = [row for row in FORM_ROWS[:rows] if row not in result]
    result.update(zip(blank_rows, additions, strict=False))
    return result


class InfinityDraft(Draft):
    """The choices that a player has made so far on the creation form."""

    names = CONTENT.names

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
    more_dots: bool = Field(False, description="The page offers higher levels than a new character usually has.")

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

    def _suggested_specialties(self, language: Language) -> dict[FormRow, Pick]:
        """Returns the specialties with each blank row given to one of the character's best skills."""
        taken = [pick.skill for pick in self.specialties.values() if pick.name]
        additions = []
        for skill in sorted(self.skills, key=lambda skill: -self.skills[skill]):
            if self.skills[skill] and skill in CONTENT.specialties and skill not in taken:
                additions.append(Pick(name=say(CONTENT.specialties[skill], language), skill=skill))
        return _with_picks_added(self.specialties, additions, SPECIALTIES)

    def _suggested_feats(self, dice: Dice, language: Language) -> dict[FormRow, Pick]:
        """Returns the feats with a new one of the first level for each point that is left."""
        taken = {pick.name: pick.level for pick in self.feats.values() if pick.name}
        points_left = max(0, FEAT_POINTS - sum(taken.values()))
        names = [say(feat, language) for feat in CONTENT.feats]
        drawn = dice.sample([name for name in names if name not in taken], points_left)
        return _with_picks_added(self.feats, [Pick(name=name) for name in drawn], FEAT_POINTS)

    def _suggested_languages(self, language: Language) -> dict[FormRow, Pick]:
        """Returns the languages that the player has named. If there are none, it returns one or two."""
        if any(pick.name for pick in self.languages.values()):
            return self.languages
        points = LANGUAGE_POINTS_PER_INTELLIGENCE * self.attributes.intelligence
        foreign_level = points // 3
        additions = []
        for name, level in zip(CONTENT.languages, (points - foreign_level, foreign_level), strict=True):
            if level:
                additions.append(Pick(name=say(name, language), level=min(level, HIGHEST_PICK)))
        return _with_picks_added({}, additions, LANGUAGE_ROWS)

    def filled_in(self, play: AnyPlay, language: Language) -> Self:
        """Returns the draft with its remaining points spent on one calling, and with gear that suits it."""
        ruleset: InfinityRuleset = play.ruleset
        dice = play.dice
        calling = pick_one(list(CONTENT.callings.values()), dice)
        scores = suggest_attributes(self.attributes.model_dump(), calling, dice)
        draft = self.but(attributes=Attributes(**scores), skills=suggest_skills(self.skills, calling, dice))
        draft = draft.but(
            specialties=draft._suggested_specialties(language),
            feats=draft._suggested_feats(dice, language),
            languages=draft._suggested_languages(language),
            virtue=self.virtue or pick_one(get_args(Virtue), dice),
            vice=self.vice or pick_one(get_args(Vice), dice),
        )
        if draft.weapon not in ruleset.weapons:
            draft = draft.but(weapon=suggest_weapon(character_with(draft.finished(ruleset)), ruleset, dice))
        if draft.armour not in ruleset.armour:
            defences = {key: armour.defence for key, armour in ruleset.armour.items() if not armour.shield}
            draft = draft.but(armour=pick_light_armour(defences, dice))
        return draft

    def _attribute_section(self, sheet: InfinitySheet) -> Section:
        """Returns the attributes of the form, with what they cost."""
        dots = {}
        spent = {}
        for group in GROUPS:
            dots[group] = [self._attribute_dot(attribute, sheet) for attribute in ATTRIBUTES_OF[group]]
            spent[group] = sum(attribute_cost(dot.value) for dot in dots[group])
        return _make_section(dots, spent, ATTRIBUTE_ALLOWANCES, FREE_ATTRIBUTE_POINTS, WORDS["free_attribute_points"])

    def _attribute_dot(self, attribute: Attribute, sheet: InfinitySheet) -> Dot:
        score = getattr(self.attributes, attribute)
        raised = sheet.but(attributes=self.attributes.model_copy(update={attribute: score + 1}))
        return Dot(
            id=attribute,
            name=WORDS[attribute],
            value=score,
            levels=dot_levels(1, MORE_ATTRIBUTE_DOTS if self.more_dots else ATTRIBUTE_DOTS, score),
            hint=CONTENT.hints[attribute],
            next_dot=value_changes(preview_values(sheet), preview_values(raised)),
        )

    def _skill_section(self, sheet: InfinitySheet) -> Section:
        """Returns the skills of the form. Each level costs one point."""
        dots = {}
        spent = {}
        for group in GROUPS:
            dots[group] = [self._skill_dot(skill, sheet) for skill in SKILLS_OF[group]]
            spent[group] = sum(dot.value for dot in dots[group])
        return _make_section(dots, spent, SKILL_ALLOWANCES, FREE_SKILL_POINTS, WORDS["free_skill_points"])

    def _skill_dot(self, skill: str, sheet: InfinitySheet) -> Dot:
        level = self.skills.get(skill, 0)
        next_dot: tuple[ValueChange, ...] = ()
        if skill in SKILLS_IN_SAVES:
            raised = sheet.but(skills=sheet.skills | {skill: level + 1})
            next_dot = value_changes(preview_values(sheet), preview_values(raised))
        return Dot(
            id=skill,
            name=WORDS[skill],
            value=level,
            levels=dot_levels(0, MORE_SKILL_DOTS if self.more_dots else HIGHEST_STARTING_SKILL, level),
            next_dot=next_dot,
            per_field=skill in SKILLS_WITH_FIELDS,
            field=self._field_of(skill),
        )

    def _warnings(self, budgets: Iterable[Budget]) -> tuple[Text, ...]:
        """Returns a warning for each budget that is overspent, and one if a skill is too high to start with."""
        warnings = []
        for budget in budgets:
            if budget.spent > budget.allowed:
                warnings.append(phrase(WORDS["over_budget"], name=budget.name, by=budget.spent - budget.allowed))
        if max(self.skills.values(), default=0) > HIGHEST_STARTING_SKILL:
            warnings.append(phrase(WORDS["skill_too_high"], most=HIGHEST_STARTING_SKILL))
        return tuple(warnings)

    def game_steps(self, ruleset: InfinityRuleset) -> list[CreationStep]:
        sheet = self.finished(ruleset)
        pick_budgets = _pick_budgets(sheet).values()
        has_details = all(budget.spent == budget.allowed for budget in pick_budgets)
        return [
            self._attribute_section(sheet).as_step("attributes"),
            self._skill_section(sheet).as_step("skills"),
            CreationStep(id="details", name=CONTENT.terms["details"], done=has_details),
            CreationStep(id="gear", name=CREATION_WORDS["gear"], done=bool(sheet.weapons)),
        ]

    def page(self, ruleset: InfinityRuleset) -> DraftPage:
        """Returns the creation form as it stands, with its budgets and the values that the character would have."""
        sheet = self.finished(ruleset)
        attributes = self._attribute_section(sheet)
        skills = self._skill_section(sheet)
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
            values=preview_values(sheet),
            weapons=weapon_options(sheet, ruleset),
            armours=armour_options(sheet, ruleset),
        )
