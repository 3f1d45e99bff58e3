"""Creating an Arcana character.

The player chooses three origins: a race, a class and a tendency. They add up to the traits, unless the player
types the traits in.
"""

from typing import Any, Self

from pydantic import Field

from rules.characters import MOST_ROWS
from rules.core.base import Key, Level, View
from rules.core.creation import CreationContent, CreationStep, Draft, ValueChange, dot_levels, pick_one
from rules.core.play import AnyPlay
from rules.core.ruleset import pick
from rules.core.text import Language, Name, Text, packaged, phrase, signed
from rules.dice.source import Dice
from rules.errors import InvalidError
from rules.games.arcana import derived
from rules.games.arcana.cards import WORDS
from rules.games.arcana.ruleset import ORIGINS, ArcanaRuleset, Origin
from rules.games.arcana.sheet import ArcanaCharacter, ArcanaSheet
from rules.games.arcana.views.sheet import TraitGroup, trait_groups

CONTENT = CreationContent.model_validate(packaged("rules.games.arcana", "content/creation.toml"))
# The game sets no budget or limit for skills. These only say how many dots the page offers.
USUAL_DOTS = 3
MORE_DOTS = 7
SUGGESTED_LEVELS = ((3, 2), (2, 1), (1,))
"""A suggested character has skills of these levels under their best trait, their second and their third."""


class OriginOption(View):
    """This is a race, class or tendency that the player can choose, with what it adds to the traits."""

    id: str
    name: Name
    gives: tuple[Text, ...]
    changes: tuple[ValueChange, ...] = Field(description="These are its traits, as they would stand if it were chosen.")


class TraitValue(View):
    """This is a trait as the preview shows it. Its id is that of its explanation, such as `traits.body`."""

    id: str
    name: Name
    value: int


class DraftPage(View):
    """The creation page shows the origins to choose from, the traits so far, and what is still to be chosen."""

    origins: dict[str, tuple[OriginOption, ...]]
    groups: tuple[TraitGroup, ...]
    strongest: tuple[str, ...] = Field(description="These are the ids of the traits, from the highest down.")
    levels: dict[str, tuple[int, ...]] = Field(description="These are the levels that each skill's dots offer.")
    values: tuple[TraitValue, ...]
    missing: Text | None


def _trait_changes(origin: Origin, ruleset: ArcanaRuleset) -> tuple[Text, ...]:
    """Returns a phrase such as "Body +1" for each trait that the origin changes."""
    changes = []
    for trait_id, trait in ruleset.traits.items():
        amount = origin.traits.get(trait_id)
        if amount:
            changes.append(phrase(WORDS["adjusts"], name=trait.name, by=signed(amount)))
    return tuple(changes)


def _strongest_first(traits: dict[str, int]) -> list[str]:
    return sorted(traits, key=lambda trait_id: -traits[trait_id])


def _suggest_skills(traits: dict[str, int], ruleset: ArcanaRuleset, dice: Dice) -> dict[str, int]:
    """Returns a few skills under the character's best traits. Those that need a field are left for the sheet."""
    skills_by_trait: dict[str, list[str]] = {}
    for skill_id, skill in ruleset.skills.items():
        if not skill.per_field:
            skills_by_trait.setdefault(skill.trait, []).append(skill_id)
    best_traits = [trait_id for trait_id in _strongest_first(traits) if trait_id in skills_by_trait]

    skills: dict[str, int] = {}
    for trait_id, levels in zip(best_traits, SUGGESTED_LEVELS, strict=False):
        candidates = skills_by_trait[trait_id]
        drawn = dice.sample(candidates, min(len(levels), len(candidates)))
        skills.update(zip(drawn, levels, strict=False))
    return skills


class ArcanaDraft(Draft):
    """A draft holds what the player has chosen so far. Its `category` is the character's class."""

    names = CONTENT.names

    direct: bool = Field(False, description="The traits are typed in, and not added up from the origins.")
    race: Key | None = None
    category: Key | None = None
    tendency: Key | None = None
    traits: dict[Key, Level] = Field({}, max_length=MOST_ROWS)
    skills: dict[Key, Level] = Field({}, max_length=MOST_ROWS)
    more_dots: bool = Field(False, description="The page offers higher levels than a new character usually has.")

    def edited(self, patch: dict[str, Any], ruleset: ArcanaRuleset) -> Self:
        """Returns the draft with the patch applied. Raises InvalidError if the patch names an unknown origin."""
        draft = super().edited(patch, ruleset)
        for origin_kind in ORIGINS:
            origin_id = getattr(draft, origin_kind)
            if origin_kind in patch and origin_id:
                pick(ruleset.origins(origin_kind), origin_id, origin_kind)
        return draft

    def _chosen_origin(self, ruleset: ArcanaRuleset, origin_kind: str) -> str | None:
        """Returns the id of the chosen origin. Returns None if there is none, or the house rules have removed it."""
        origin_id: str | None = getattr(self, origin_kind)
        return origin_id if origin_id in ruleset.origins(origin_kind) else None

    def _origins_to_choose(self, ruleset: ArcanaRuleset) -> list[str]:
        """Returns the kinds of origin that the player must still choose. Typed traits need no origins."""
        if self.direct:
            return []
        origin_kinds = []
        for origin_kind in ORIGINS:
            if ruleset.origins(origin_kind) and not self._chosen_origin(ruleset, origin_kind):
                origin_kinds.append(origin_kind)
        return origin_kinds

    def _sheet(self, ruleset: ArcanaRuleset) -> ArcanaSheet:
        """Returns the sheet as it stands, without any trait or skill that the ruleset lacks."""
        origins = {origin_kind: self._chosen_origin(ruleset, origin_kind) for origin_kind in ORIGINS}

        traits = derived.traits_from_origins(origins, ruleset)
        if self.direct:
            for trait_id, value in self.traits.items():
                if trait_id in ruleset.traits:
                    traits[trait_id] = value

        skills = {}
        for skill_id, level in self.skills.items():
            if level and skill_id in ruleset.skills:
                skills[skill_id] = level

        return ArcanaSheet(
            race=origins["race"],
            category=origins["category"],
            tendency=origins["tendency"],
            traits=traits,
            skills=skills,
        )

    def filled_in(self, play: AnyPlay, language: Language) -> Self:
        """Returns the draft with every origin chosen and, if it has no skills, a few that suit its traits."""
        ruleset: ArcanaRuleset = play.ruleset
        draft = self
        for origin_kind in self._origins_to_choose(ruleset):
            origin_id = pick_one(list(ruleset.origins(origin_kind)), play.dice)
            draft = draft.edited({origin_kind: origin_id}, ruleset)
        sheet = draft._sheet(ruleset)
        if sheet.skills:
            return draft
        return draft.but(skills=_suggest_skills(sheet.traits, ruleset, play.dice))

    def _origin_options(self, ruleset: ArcanaRuleset, origin_kind: str) -> tuple[OriginOption, ...]:
        """Returns the options for one kind of origin, each with the traits that it gives beside the other two."""
        chosen = {kind: self._chosen_origin(ruleset, kind) for kind in ORIGINS}
        options = []
        for origin_id, origin in ruleset.origins(origin_kind).items():
            traits = derived.traits_from_origins(chosen | {origin_kind: origin_id}, ruleset)
            changes = []
            for trait_id, trait in ruleset.traits.items():
                if origin.traits.get(trait_id):
                    changes.append(ValueChange(name=trait.name, by=origin.traits[trait_id], to=traits[trait_id]))
            gives = _trait_changes(origin, ruleset)
            options.append(OriginOption(id=origin_id, name=origin.name, gives=gives, changes=tuple(changes)))
        return tuple(options)

    def _still_to_choose(self, ruleset: ArcanaRuleset) -> Text | None:
        to_choose = [WORDS[origin_kind] for origin_kind in self._origins_to_choose(ruleset)]
        if not to_choose:
            return None
        return phrase(WORDS["still_to_choose"], choices=to_choose)

    def game_steps(self, ruleset: ArcanaRuleset) -> list[CreationStep]:
        missing = self._still_to_choose(ruleset)
        levels = sum(self._sheet(ruleset).skills.values())
        levels_taken = phrase(CONTENT.terms["levels_taken"], count=levels)
        return [
            CreationStep(id="origins", name=CONTENT.terms["origins"], done=missing is None, status=missing),
            CreationStep(id="skills", name=CONTENT.terms["skills"], done=levels > 0, status=levels_taken),
        ]

    def page(self, ruleset: ArcanaRuleset) -> DraftPage:
        sheet = self._sheet(ruleset)
        groups = trait_groups(ArcanaCharacter(id="draft", name="draft", sheet=sheet), ruleset)
        values = []
        for group in groups:
            values.append(TraitValue(id=f"traits.{group.id}", name=group.name, value=group.value))
        highest = MORE_DOTS if self.more_dots else USUAL_DOTS
        return DraftPage(
            origins={origin_kind: self._origin_options(ruleset, origin_kind) for origin_kind in ORIGINS},
            groups=groups,
            strongest=tuple(_strongest_first(sheet.traits)),
            levels={skill_id: dot_levels(0, highest, sheet.skills.get(skill_id, 0)) for skill_id in ruleset.skills},
            values=tuple(values),
            missing=self._still_to_choose(ruleset),
        )

    def finished(self, ruleset: ArcanaRuleset) -> ArcanaSheet:
        """Returns the new character's sheet. Raises InvalidError if an origin is still to be chosen."""
        to_choose = self._origins_to_choose(ruleset)
        if to_choose:
            raise InvalidError("missing", field=to_choose[0])
        return self._sheet(ruleset)
