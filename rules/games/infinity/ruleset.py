"""What a campaign's house rules can change: the library of gear and foes, the prices, and the optional rules."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, ClassVar, Literal, get_args

from rules.board.state import BoardRules
from rules.characters import Item
from rules.core.base import Amount, Frozen, Key, Score
from rules.core.ruleset import UNLISTED, EntryName, Foe, Ruleset, pick
from rules.core.text import Name, Text, packaged
from rules.games.infinity.sheet.effects import BONUS_TYPES, InfinityEffectBody
from rules.games.infinity.sheet.model import HARM_FIELDS, DerivedName, InfinitySheet
from rules.games.infinity.sheet.rows import Armour, Condition, Energy, Weapon
from rules.games.infinity.sheet.traits import ATTRIBUTES, SAVES, SKILLS
from rules.games.infinity.words import WORDS


def _with_names(keys: Iterable[str]) -> dict[str, Text]:
    """Returns each key with the name that is shown for it."""
    return {key: WORDS[key] for key in keys}


ADJUSTABLE = _with_names([*ATTRIBUTES, "health_max", *get_args(DerivedName), "reduction"])
"""An effect's `adjust` can change these values."""
CHECKS = _with_names(["all", "attack", "powers", "skills", "initiative", *SAVES, *ATTRIBUTES, *SKILLS])
"""An effect's `modifiers` can name these checks and groups of checks."""

# The house-rule editor leaves out the fields below. A name with a class before it is left out of that class alone.
PLAYER_FIELDS = {"virtue", "vice", "morality", "xp", "plots", "specialties", "feats", "languages", "tasks"}
"""A foe in the library does without these parts of a sheet."""
SHEET_HARM_FIELDS = (set(HARM_FIELDS) - {"conditions"}) | {"InfinitySheet.conditions"}
"""A foe in the library is unhurt. The ruleset has `conditions` of its own, which the editor must still show."""
BOOKKEEPING_FIELDS = {
    "spent", "energy", "cost", "kind", "ledger", "gene_practice", "resurrected", "source", "entry", "edition",
    "regained", "fired", "used", "catastrophic", "Holding.declined", "Holding.given", "Energy.waited",
}  # fmt: skip
"""These fields get their values in play, or on a particular character's sheet."""


class Prices(Frozen):
    """The Lord God's prices, in points or in XP, and the XP that a film gives."""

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
    """The optional chapters of the rules. One that is off is left to the GM. A new campaign starts with all on."""

    damage_types: bool = False
    ailments: bool = False
    manoeuvres: bool = False
    genes: bool = False
    morals: bool = False
    slots: bool = False
    talents: bool = False
    services: bool = False


class InfinityBoardRules(BoardRules):
    """The rules of the board, with the dice that cover and darkness take from an attack."""

    in_cover: Score = -2
    in_the_dark: Score = -2


class InfinityFoe(Foe):
    """A foe in the library, which the GM can add to a fight."""

    sheet: InfinitySheet


class InfinityRuleset(Ruleset):
    """The rules that one campaign plays by."""

    unlisted = UNLISTED | PLAYER_FIELDS | SHEET_HARM_FIELDS | BOOKKEEPING_FIELDS
    named_in_chat = ("energies", "own_values")
    named_on_sheets: ClassVar[dict[str, str]] = {"condition": "conditions", "kind": "conditions"}

    lethal_overflow: Literal["A", "L"] = "A"
    """When no point is intact, lethal damage turns a B into this. It is A in edition 2.29, and L in 2.31."""
    one_kind_at_a_time: bool = False
    """Time mends the lightest kind of wound first, and not all three kinds side by side."""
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

    def find_condition(self, key: str | None) -> Condition | None:
        """Returns the condition with this key, even if it is withheld, or None."""
        if key is None:
            return None
        return self.conditions.get(key) or self.withheld_entry("conditions", key)

    def pick_condition(self, key: str, field: str) -> Condition:
        """Returns the condition with this key. If there is none, raises InvalidError with the library's keys."""
        return self.find_condition(key) or pick(self.conditions, key, field)

    def entries_named_by(self, sheet: Any) -> list[EntryName]:
        """Returns the conditions that a sheet's weapons and powers inflict, and those that it suffers."""
        keys = [weapon.rider.condition for weapon in sheet.weapons if weapon.rider]
        keys += [power.condition for power in sheet.powers]
        keys += [condition.kind for condition in sheet.conditions]
        return [("conditions", key) for key in keys]

    def references(self) -> dict[str, Mapping[str, Name]]:
        """Returns the choices for each field whose value is the id of something else, such as a skill.

        The result maps a field's name to the ids that it may hold, and each id to the name that is shown for it.
        """
        skills = _with_names(SKILLS)
        return {
            "condition": {key: condition.name for key, condition in self.conditions.items()},
            "bonus_type": _with_names(BONUS_TYPES),
            "skill": skills,
            "skills": skills,
            "successes": CHECKS,
            "again_on": CHECKS,
            "penalises": CHECKS | _with_names(["speed", "defence", "mental_powers"]),
            "needs": _with_names(ATTRIBUTES) | skills,
        }

    def choices(self) -> dict[str, Any]:
        """Returns the lists that forms offer to choose from. This game adds its skills."""
        skills = list(_with_names(SKILLS).items())
        return super().choices() | {"skills": skills}


@cache
def starter() -> InfinityRuleset:
    """Returns the ruleset that comes with the game, before any house rules."""
    content = packaged("rules.games.infinity", "content/library.toml", "content/conditions.toml", "content/foes.toml")
    return InfinityRuleset.model_validate(content)
