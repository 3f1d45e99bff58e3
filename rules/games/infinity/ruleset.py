"""The content, the prices and the edition options that a campaign may change."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, get_args

from rules.board.state import BoardRules
from rules.characters import Item
from rules.core.base import Amount, Frozen, Key, Score
from rules.core.ruleset import UNLISTED, Foe, Ruleset
from rules.core.text import Name, packaged
from rules.games.infinity.effects import BONUS_TYPES, InfinityEffectBody
from rules.games.infinity.sheet import WEAR, Armour, Condition, DerivedName, Energy, InfinitySheet, Weapon
from rules.games.infinity.traits import ATTRIBUTES, SAVES, SKILLS, WORDS

PLAYERS_OWN = ("virtue", "vice", "morality", "xp", "plots", "specialties", "feats", "languages", "tasks")
"""The parts of a sheet that a foe in the library does without."""
ADJUSTABLE = {name: WORDS[name] for name in (*ATTRIBUTES, "health_max", *get_args(DerivedName), "reduction")}
CHECKS = {
    name: WORDS[name] for name in ("all", "attack", "powers", "skills", "initiative", *SAVES, *ATTRIBUTES, *SKILLS)
}


class Prices(Frozen):
    repair: Amount = 200
    attribute_points: Amount = 200
    attribute_xp: Amount = 4
    first_skill: Amount = 3
    later_skill: Amount = 2
    specialty: Amount = 3
    earned_specialty: Amount = 1
    feat: Amount = 3
    team_feat: Amount = 6
    organ: Amount = 200
    new_body: Amount = 1000
    lifting: Amount = 200
    film_xp: Amount = 10


class Chapters(Frozen):
    """Each is left to the GM until it is switched on. A new campaign starts with them all on."""

    damage_types: bool = False
    ailments: bool = False
    manoeuvres: bool = False
    genes: bool = False
    morals: bool = False
    slots: bool = False
    talents: bool = False
    services: bool = False


class InfinityBoardRules(BoardRules):
    in_cover: Score = -2
    in_the_dark: Score = -2


class InfinityFoe(Foe):
    sheet: InfinitySheet


class InfinityRuleset(Ruleset):
    unlisted = (
        UNLISTED
        | {*WEAR, *PLAYERS_OWN} - {"conditions"}
        | {"InfinitySheet.conditions", "spent", "energy", "cost", "kind"}
        | {"ledger", "gene_practice", "resurrected", "source", "entry", "edition", "regained", "fired", "used"}
        | {"catastrophic"}
        | {"Holding.declined", "Holding.given", "Energy.waited"}
    )
    named_in_chat = ("energies", "own_values")

    lethal_overflow: Literal["A", "L"] = "A"
    """What lethal damage makes of a B when nothing is intact: A in edition 2.29, L in 2.31."""
    one_kind_at_a_time: bool = False
    skip_unconscious_npcs: bool = True
    chapters: Chapters = Chapters()
    prices: Prices = Prices()
    board: InfinityBoardRules = InfinityBoardRules()
    unarmed: Weapon
    weapons: dict[Key, Weapon]
    armour: dict[Key, Armour]
    items: dict[Key, Item]
    energies: dict[Key, Energy]
    conditions: dict[Key, Condition]
    effects: Mapping[Key, InfinityEffectBody] = {}
    foes: Mapping[Key, InfinityFoe] = {}

    def references(self) -> dict[str, Mapping[str, Name]]:
        skills = {key: WORDS[key] for key in SKILLS}
        return {
            "condition": {key: each.name for key, each in self.conditions.items()},
            "bonus_type": {key: WORDS[key] for key in BONUS_TYPES},
            "skill": skills,
            "skills": skills,
            "successes": CHECKS,
            "again_on": CHECKS,
            "penalises": {**CHECKS, **{key: WORDS[key] for key in ("speed", "defence", "mental_powers")}},
            "needs": {**{key: WORDS[key] for key in ATTRIBUTES}, **skills},
        }

    def choices(self) -> dict[str, Any]:
        return super().choices() | {"skills": [(skill, WORDS[skill]) for skill in SKILLS]}


@cache
def starter() -> InfinityRuleset:
    return InfinityRuleset.model_validate(
        packaged("rules.games.infinity", "content/library.toml", "content/conditions.toml", "content/foes.toml")
    )
