"""Point-buy, with its budgets. Going over one warns, and does not block."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from rules.core.base import Frozen, Key, Label, Level, Typed, View
from rules.core.creation import Draft, Option, options
from rules.core.figures import Value
from rules.core.text import Text, phrase
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet import Attributes, InfinityCharacter, InfinitySheet, SkillLevel
from rules.games.infinity.traits import ATTRIBUTES_OF, GROUPS, PER_FIELD, SKILLS_OF, WORDS, Group, Skill, Vice, Virtue
from rules.games.infinity.views.sheet import values

Slot = Literal["0", "1", "2", "3", "4"]
SLOTS: tuple[Slot, ...] = get_args(Slot)
ATTRIBUTE_POINTS, FREE_ATTRIBUTE_POINTS = (3, 2, 1), 3
SKILL_POINTS, FREE_SKILL_POINTS = (6, 5, 4), 5
SPECIALTIES, FEAT_POINTS, HIGHEST_STARTING_SKILL = 3, 5, 3


class Pick(Frozen):
    """A specialty, a feat or a language, which counts once it has a name."""

    name: Label | None = None
    skill: Skill = "athletics"
    level: Annotated[int, Field(ge=1, le=15), Typed] = 1


class Budget(View):
    name: Text
    spent: int
    allowed: int


class Dot(View):
    id: str
    name: Text
    value: Level
    per_field: bool = False
    field: str | None = None


class DotGroup(View):
    budget: Budget
    dots: tuple[Dot, ...]


class DraftPage(View):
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


def attribute_cost(score: int) -> int:
    """From the fifth dot on, each costs two."""
    return max(0, score - 1) + max(0, score - 4)


def share_out(
    spent: Mapping[Group, int], points: tuple[int, ...], free: int, name: str
) -> tuple[dict[Group, Budget], Budget]:
    """The largest allowance goes to the group that spends most, which is never the worse choice."""
    ranked = sorted(GROUPS, key=lambda group: -spent[group])
    budgets = {
        group: Budget(name=WORDS[group], spent=spent[group], allowed=allowed)
        for group, allowed in zip(ranked, points, strict=True)
    }
    over = sum(max(0, each.spent - each.allowed) for each in budgets.values())
    return budgets, Budget(name=WORDS[name], spent=over, allowed=free)


class InfinityDraft(Draft):
    attributes: Attributes = Attributes()
    skills: dict[Skill, SkillLevel] = Field({}, max_length=100)
    fields: dict[Literal["crafts", "expression"], Annotated[Label, Field(pattern=r"^[^.]{1,40}$")]] = {}
    specialties: dict[Slot, Pick] = {}
    feats: dict[Slot, Pick] = {}
    languages: dict[Slot, Pick] = {}
    virtue: Virtue | None = None
    vice: Vice | None = None
    weapon: Key | None = None
    armour: Key | None = None

    def _named(self, picks: Mapping[Slot, Pick], *fields: str) -> list[dict[str, Any]]:
        return [picks[slot].model_dump(include={"name", *fields}) for slot in sorted(picks) if picks[slot].name]

    def finished(self, ruleset: InfinityRuleset) -> InfinitySheet:
        keys = {str(skill): f"{skill}:{field}" for skill, field in self.fields.items()}
        return InfinitySheet.model_validate(
            {
                "attributes": self.attributes,
                "skills": {keys.get(skill, skill): level for skill, level in self.skills.items() if level},
                "specialties": self._named(self.specialties, "skill"),
                "feats": self._named(self.feats, "level"),
                "languages": self._named(self.languages, "level"),
                "virtue": self.virtue,
                "vice": self.vice,
                "weapons": [each for key, each in ruleset.weapons.items() if key == self.weapon],
                "armour": [each for key, each in ruleset.armour.items() if key == self.armour],
            }
        )

    def _skill(self, skill: str) -> Dot:
        field = next((field for key, field in self.fields.items() if key == skill), None)
        return Dot(
            id=skill, name=WORDS[skill], value=self.skills.get(skill, 0), per_field=skill in PER_FIELD, field=field
        )

    def page(self, ruleset: InfinityRuleset) -> DraftPage:
        sheet = self.finished(ruleset)
        scores = {
            g: tuple(Dot(id=a, name=WORDS[a], value=getattr(self.attributes, a)) for a in ATTRIBUTES_OF[g])
            for g in GROUPS
        }
        levels = {group: tuple(map(self._skill, SKILLS_OF[group])) for group in GROUPS}
        on_scores = {group: sum(attribute_cost(dot.value) for dot in dots) for group, dots in scores.items()}
        on_levels = {group: sum(dot.value for dot in dots) for group, dots in levels.items()}
        for_scores, free_scores = share_out(on_scores, ATTRIBUTE_POINTS, FREE_ATTRIBUTE_POINTS, "free_attribute_points")
        for_levels, free_levels = share_out(on_levels, SKILL_POINTS, FREE_SKILL_POINTS, "free_skill_points")
        budgets = {
            "attributes": free_scores,
            "skills": free_levels,
            "specialties": Budget(name=WORDS["specialties"], spent=len(sheet.specialties), allowed=SPECIALTIES),
            "feats": Budget(name=WORDS["feats"], spent=sum(each.level for each in sheet.feats), allowed=FEAT_POINTS),
            "languages": Budget(
                name=WORDS["languages"],
                spent=sum(each.level for each in sheet.languages),
                allowed=2 * sheet.attributes.intelligence,
            ),
        }
        warnings = [
            phrase(WORDS["over_budget"], name=b.name, by=b.spent - b.allowed)
            for b in budgets.values()
            if b.spent > b.allowed
        ]
        if max(self.skills.values(), default=0) > HIGHEST_STARTING_SKILL:
            warnings.append(phrase(WORDS["skill_too_high"], most=HIGHEST_STARTING_SKILL))
        pools = {
            "attributes": (*for_scores.values(), free_scores),
            "skills": (*for_levels.values(), free_levels),
            **{name: (budgets[name],) for name in ("specialties", "feats", "languages")},
        }
        left = {name: sum(max(0, each.allowed - each.spent) for each in pool) for name, pool in pools.items()}
        slots = {"specialties": SLOTS[:SPECIALTIES], "feats": SLOTS, "languages": SLOTS[:3]}
        return DraftPage(
            attributes=tuple(DotGroup(budget=for_scores[group], dots=scores[group]) for group in GROUPS),
            skills=tuple(DotGroup(budget=for_levels[group], dots=levels[group]) for group in GROUPS),
            all_skills=tuple(dot for dots in levels.values() for dot in dots),
            budgets=budgets,
            warnings=tuple(warnings),
            unspent=tuple(phrase(WORDS["unspent"], name=WORDS[name], count=n) for name, n in left.items() if n),
            picks={name: tuple(getattr(self, name).get(slot, Pick()) for slot in each) for name, each in slots.items()},
            values=values(InfinityCharacter(id="draft", name="draft", sheet=sheet)),
            weapons=options(ruleset.weapons),
            armours=options(ruleset.armour),
        )
