"""Race, class and tendency add up to the traits; or the traits are typed in."""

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
from rules.games.arcana.ruleset import ORIGINS, ArcanaRuleset
from rules.games.arcana.sheet import ArcanaCharacter, ArcanaSheet
from rules.games.arcana.views import sheet as shown_sheet


class OriginOption(View):
    id: str
    name: Name
    gives: tuple[Text, ...]


class DraftPage(View):
    origins: dict[str, tuple[OriginOption, ...]]
    groups: tuple[shown_sheet.TraitGroup, ...]
    missing: Text | None


def _options(ruleset: ArcanaRuleset, choice: str) -> tuple[OriginOption, ...]:
    return tuple(
        OriginOption(
            id=key,
            name=origin.name,
            gives=tuple(
                phrase(WORDS["adjusts"], name=trait.name, by=signed(origin.traits[of]))
                for of, trait in ruleset.traits.items()
                if origin.traits.get(of)
            ),
        )
        for key, origin in ruleset.origins(choice).items()
    )


class ArcanaDraft(Draft):
    direct: bool = Field(False, description="The traits are typed in, and not added up.")
    race: Key | None = None
    category: Key | None = None
    tendency: Key | None = None
    traits: dict[Key, Level] = Field({}, max_length=MOST_ROWS)
    skills: dict[Key, Level] = Field({}, max_length=MOST_ROWS)

    def edited(self, patch: dict[str, Any], ruleset: ArcanaRuleset) -> Self:
        draft = super().edited(patch, ruleset)
        for choice in ORIGINS.keys() & patch.keys():
            if chosen := getattr(draft, choice):
                pick(ruleset.origins(choice), chosen, choice)
        return draft

    def _chosen(self, ruleset: ArcanaRuleset) -> dict[str, Any]:
        return {each: key if (key := getattr(self, each)) in ruleset.origins(each) else None for each in ORIGINS}

    def _missing(self, ruleset: ArcanaRuleset) -> list[str]:
        return [
            each for each, key in self._chosen(ruleset).items() if ruleset.origins(each) and not (key or self.direct)
        ]

    def _sheet(self, ruleset: ArcanaRuleset) -> ArcanaSheet:
        chosen = self._chosen(ruleset)
        typed = {key: value for key, value in self.traits.items() if self.direct and key in ruleset.traits}
        skills = {key: level for key, level in self.skills.items() if level and key in ruleset.skills}
        return ArcanaSheet(**chosen, traits=derived.from_origins(chosen, ruleset) | typed, skills=skills)

    def page(self, ruleset: ArcanaRuleset) -> DraftPage:
        missing = [WORDS[choice] for choice in self._missing(ruleset)]
        return DraftPage(
            origins={choice: _options(ruleset, choice) for choice in ORIGINS},
            groups=shown_sheet.groups(ArcanaCharacter(id="draft", name="draft", sheet=self._sheet(ruleset)), ruleset),
            missing=phrase(WORDS["still_to_choose"], choices=missing) if missing else None,
        )

    def finished(self, ruleset: ArcanaRuleset) -> ArcanaSheet:
        for choice in self._missing(ruleset):
            raise InvalidError("missing", field=choice)
        return self._sheet(ruleset)
