"""Creating an Arcana character.

The player chooses three origins: a race, a class and a tendency. They add up to the traits, unless the player
types the traits in.
"""

from typing import Any, Self

from pydantic import Field

from rules.characters import MOST_ROWS
from rules.core.base import Key, Level, View
from rules.core.creation import Draft
from rules.core.ruleset import pick
from rules.core.text import Name, Text, phrase, signed
from rules.errors import InvalidError
from rules.games.arcana import derived
from rules.games.arcana.cards import WORDS
from rules.games.arcana.ruleset import ORIGINS, ArcanaRuleset, Origin
from rules.games.arcana.sheet import ArcanaCharacter, ArcanaSheet
from rules.games.arcana.views.sheet import TraitGroup, trait_groups


class OriginOption(View):
    """This is a race, class or tendency that the player can choose, with what it adds to the traits."""

    id: str
    name: Name
    gives: tuple[Text, ...]


class DraftPage(View):
    """The creation page shows the origins to choose from, the traits so far, and what is still to be chosen."""

    origins: dict[str, tuple[OriginOption, ...]]
    groups: tuple[TraitGroup, ...]
    missing: Text | None


def _trait_changes(origin: Origin, ruleset: ArcanaRuleset) -> tuple[Text, ...]:
    """Returns a phrase such as "Body +1" for each trait that the origin changes."""
    changes = []
    for trait_id, trait in ruleset.traits.items():
        amount = origin.traits.get(trait_id)
        if amount:
            changes.append(phrase(WORDS["adjusts"], name=trait.name, by=signed(amount)))
    return tuple(changes)


def _origin_options(ruleset: ArcanaRuleset, origin_kind: str) -> tuple[OriginOption, ...]:
    options = []
    for origin_id, origin in ruleset.origins(origin_kind).items():
        options.append(OriginOption(id=origin_id, name=origin.name, gives=_trait_changes(origin, ruleset)))
    return tuple(options)


class ArcanaDraft(Draft):
    """A draft holds what the player has chosen so far. Its `category` is the character's class."""

    direct: bool = Field(False, description="The traits are typed in, and not added up from the origins.")
    race: Key | None = None
    category: Key | None = None
    tendency: Key | None = None
    traits: dict[Key, Level] = Field({}, max_length=MOST_ROWS)
    skills: dict[Key, Level] = Field({}, max_length=MOST_ROWS)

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

    def page(self, ruleset: ArcanaRuleset) -> DraftPage:
        missing = None
        to_choose = [WORDS[origin_kind] for origin_kind in self._origins_to_choose(ruleset)]
        if to_choose:
            missing = phrase(WORDS["still_to_choose"], choices=to_choose)
        character = ArcanaCharacter(id="draft", name="draft", sheet=self._sheet(ruleset))
        return DraftPage(
            origins={origin_kind: _origin_options(ruleset, origin_kind) for origin_kind in ORIGINS},
            groups=trait_groups(character, ruleset),
            missing=missing,
        )

    def finished(self, ruleset: ArcanaRuleset) -> ArcanaSheet:
        """Returns the new character's sheet. Raises InvalidError if an origin is still to be chosen."""
        to_choose = self._origins_to_choose(ruleset)
        if to_choose:
            raise InvalidError("missing", field=to_choose[0])
        return self._sheet(ruleset)
