"""What the choices of a new character would do: the values that follow from a sheet, and the numbers of its gear."""

from rules.core.creation import ExplainedOption, value_changes
from rules.core.figures import Value
from rules.core.text import Name, phrase
from rules.games.infinity.combat.attack import weapon_pool
from rules.games.infinity.derived import totals
from rules.games.infinity.ruleset import InfinityRuleset
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.model import InfinitySheet
from rules.games.infinity.sheet.rows import Weapon
from rules.games.infinity.suggestion import CONTENT
from rules.games.infinity.words import WORDS

# A phone has room for only the first few, so those that matter most come first.
PREVIEWED = (
    "health_max", "willpower", "defence", "initiative", "speed", "reflex", "fortitude", "will_save", "will", "senses",
    "reduction",
)  # fmt: skip
USUAL_AGAIN = 10


def character_with(sheet: InfinitySheet) -> InfinityCharacter:
    return InfinityCharacter(id="draft", name="draft", sheet=sheet)


def preview_values(sheet: InfinitySheet) -> tuple[Value, ...]:
    """Returns the derived values that a character with this sheet would have."""
    character = character_with(sheet)
    values = []
    for name in PREVIEWED:
        values.append(Value(id=name, name=WORDS[name], value=totals.value_of(character, name), changed=False))
    return tuple(values)


def _weapon_facts(weapon: Weapon, wielder: InfinityCharacter, ruleset: InfinityRuleset) -> tuple[Name, ...]:
    pool = weapon_pool(wielder, weapon, prone=False)
    facts: list[Name] = [
        phrase(CONTENT.terms["pool"], count=max(0, pool.size)),
        pool.name,
        phrase(CONTENT.terms["damage"], damage=weapon.damage, wound=WORDS[weapon.wound]),
    ]
    if weapon.ranged and weapon.range:
        facts.append(phrase(WORDS["range_of"], metres=weapon.range))
    if weapon.again < USUAL_AGAIN:
        facts.append(phrase(CONTENT.terms["again"], face=weapon.again))
    for term, amount in (("piercing", weapon.piercing), ("high_speed", weapon.high_speed), ("draw", weapon.draw)):
        if amount:
            facts.append(phrase(WORDS["adjusts"], name=WORDS[term], by=amount))
    if weapon.rider and weapon.rider.condition in ruleset.conditions:
        facts.append(ruleset.conditions[weapon.rider.condition].name)
    return tuple(facts)


def weapon_options(sheet: InfinitySheet, ruleset: InfinityRuleset) -> tuple[ExplainedOption, ...]:
    """Returns each weapon of the library, with its numbers in this character's hands."""
    wielder = character_with(sheet)
    options = []
    for key, weapon in ruleset.weapons.items():
        options.append(ExplainedOption(id=key, name=weapon.name, facts=_weapon_facts(weapon, wielder, ruleset)))
    return tuple(options)


def armour_options(sheet: InfinitySheet, ruleset: InfinityRuleset) -> tuple[ExplainedOption, ...]:
    """Returns each armour of the library, with what it adds to wearing none."""
    unarmoured = preview_values(sheet.but(armour=()))
    options = []
    for key, armour in ruleset.armour.items():
        changes = value_changes(unarmoured, preview_values(sheet.but(armour=(armour,))))
        options.append(ExplainedOption(id=key, name=armour.name, changes=changes))
    return tuple(options)
