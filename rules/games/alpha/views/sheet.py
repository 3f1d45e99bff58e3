"""This module shows an Alpha character in words, gauges and rows."""

from rules.core.base import View
from rules.core.figures import CalledCheck, Gauge, Health, PaletteLine, Value
from rules.core.remembered import remembered_by_ruleset
from rules.core.text import Language, Name, Text, phrase
from rules.games.alpha import derived
from rules.games.alpha.checks.odds import odds_of
from rules.games.alpha.checks.one_sided import prepare_one_sided
from rules.games.alpha.checks.prepared import prepare
from rules.games.alpha.effects import STATS, AlphaEffectBody, Replacement, Stat
from rules.games.alpha.formulas import operand_names
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Archetype
from rules.games.alpha.sheet import ORDINARY_DIFFICULTY, AlphaCharacter, DerivedName, Weapon
from rules.games.alpha.skills import all_skills, trained_skills
from rules.games.alpha.views.skills import SkillRow, skill_rows


class StatRow(Value):
    """This is one stat on the sheet. `base` is the score as it is written, and `value` is the score after effects."""

    hint: Text
    base: int
    bonus: int


class WeaponAttack(View):
    """This says what a weapon rolls, before any stance or target is counted."""

    weapon: Weapon
    stat: Stat
    bonus: int
    modifier: int
    """A plain check of the stat needs this modifier to come to the same bonus."""


class SheetPage(View):
    """This is what the page of a sheet shows besides its gauges and lists."""

    archetype: Archetype | None
    stats: tuple[StatRow, ...]
    skills: tuple[SkillRow, ...]
    values: tuple[Value, ...]
    overridable: tuple[Value, ...]
    """These are the values for which a number can stand in for the formula."""
    foresight: str | None
    """This is the stat that foresight uses, or None if a formula leaves nothing to pick."""
    too_low: tuple[Text, ...]
    """These are the names of the stats that are at 0 or below."""
    attacks: dict[str, WeaponAttack]
    """These are by the id of the weapon's row."""
    gauge_terms: dict[str, str] = {"hp": "HP", "stress": "ST", "corruption": "COR"}
    """This gives the term that explains each gauge."""

    @property
    def trained_skills(self) -> list[SkillRow]:
        return [skill for skill in self.skills if skill.rank]


@remembered_by_ruleset
def health(character: AlphaCharacter, ruleset: AlphaRuleset) -> Health:
    """Returns a word for how hurt a character is, which even those who may not read the sheet are told."""
    hp = derived.hp(character, ruleset)
    most_hp = derived.value(character, ruleset, "HP")
    if hp == 0:
        return Health(id="down", name=WORDS["down"], level="grave")
    if hp >= most_hp:
        return Health(id="unhurt", name=WORDS["unhurt"], level="well")
    if 2 * hp > most_hp:
        return Health(id="hurt", name=WORDS["hurt"], level="hurt")
    return Health(id="badly_hurt", name=WORDS["badly_hurt"], level="hurt")


def _hp_gauge(character: AlphaCharacter, ruleset: AlphaRuleset) -> Gauge:
    hp = derived.hp(character, ruleset)
    warning = WORDS["zero_hp"] if hp == 0 else None
    most = max(0, derived.value(character, ruleset, "HP"))
    return Gauge(id="hp", name=WORDS["HP"], value=hp, most=most, warning=warning)


def _stress_gauge(character: AlphaCharacter, ruleset: AlphaRuleset) -> Gauge:
    stress = character.sheet.stress
    limit = derived.value(character, ruleset, "ST")
    warning = WORDS["stress_limit"] if stress >= limit else None
    return Gauge(id="stress", name=WORDS["ST"], value=stress, most=max(0, limit), warning=warning)


def _corruption_gauge(corruption: derived.Corruption) -> Gauge:
    return Gauge(
        id="corruption",
        name=WORDS["COR"],
        value=corruption.current,
        signed=True,
        most=corruption.tolerance,
        warning=None if corruption.normal else WORDS["abnormal"],
    )


def gauges(character: AlphaCharacter, ruleset: AlphaRuleset) -> tuple[Gauge, ...]:
    """Returns the gauges for HP, stress and corruption, as far as the character has them."""
    sheet = character.sheet
    shown = [_hp_gauge(character, ruleset)]
    # A beast or a machine has no gauge for stress until something gives it some.
    if sheet.archetype or sheet.old_human or sheet.stress:
        shown.append(_stress_gauge(character, ruleset))
    corruption = derived.corruption(character, ruleset)
    if corruption is not None:
        shown.append(_corruption_gauge(corruption))
    return tuple(shown)


def _stat_row(character: AlphaCharacter, stat: Stat) -> StatRow:
    base = derived.base_score(character, stat)
    score = derived.score(character, stat)
    return StatRow(
        id=stat,
        name=WORDS[stat],
        hint=WORDS[f"{stat}_hint"],
        base=base,
        value=score,
        changed=score != base,
        bonus=derived.bonus(character, stat),
    )


def _derived_row(
    character: AlphaCharacter, ruleset: AlphaRuleset, unaffected: AlphaCharacter, name: DerivedName
) -> Value:
    value = derived.value(character, ruleset, name)
    return Value(id=name, name=WORDS[name], value=value, changed=value != derived.value(unaffected, ruleset, name))


def _armour_row(character: AlphaCharacter, unaffected: AlphaCharacter) -> Value:
    value = derived.protection(character)
    return Value(id="armour", name=WORDS["armour"], value=value, changed=value != derived.protection(unaffected))


def _weapon_attack(character: AlphaCharacter, ruleset: AlphaRuleset, weapon: Weapon) -> WeaponAttack:
    attack = prepare(character, ruleset, "attack", weapon.stat)
    # An effect can make attacks use another stat.
    stat = attack.stat or weapon.stat
    plain_check = prepare(character, ruleset, stat, stat)
    return WeaponAttack(weapon=weapon, stat=stat, bonus=attack.net, modifier=attack.net - plain_check.net)


def sheet_page(character: AlphaCharacter, ruleset: AlphaRuleset) -> SheetPage:
    """Returns the stats and derived values. One is marked as changed if an effect or an override has moved it."""
    unaffected = character.but(effects=(), sheet=character.sheet.but(overrides={}))
    stat_rows = tuple(_stat_row(character, stat) for stat in STATS)
    derived_rows = []
    for name in derived.DERIVED:
        if name != "COR" or derived.is_old_human(character, ruleset):
            derived_rows.append(_derived_row(character, ruleset, unaffected, name))
    return SheetPage(
        archetype=ruleset.archetype(character.sheet.archetype),
        stats=stat_rows,
        skills=skill_rows(character, ruleset),
        values=(*derived_rows, _armour_row(character, unaffected)),
        overridable=tuple(derived_rows),
        foresight=None if ruleset.formulas.FRS else derived.foresight_stat(character),
        too_low=tuple(row.name for row in stat_rows if row.value < 1),
        attacks={weapon.id or "": _weapon_attack(character, ruleset, weapon) for weapon in character.sheet.weapons},
    )


def labels(character: AlphaCharacter, ruleset: AlphaRuleset) -> list[tuple[Name, int]]:
    """Returns every name that a typed roll can use for one of the character's numbers, as in "3d20m+{AGI bonus}"."""
    # In a roll, the name of a gauge means where it stands now, and not its limit.
    gauge_values = {
        "HP": derived.hp(character, ruleset),
        "ST": character.sheet.stress,
        "COR": character.sheet.corruption,
    }
    # The skills come first, so that a stat wins over a skill of the same name that a character has brought along.
    named_numbers = [(skill.name, skill.rank) for skill in all_skills(character.sheet, ruleset).values()]
    for name, operand in operand_names():
        if operand.of in gauge_values:
            named_numbers.append((name, gauge_values[operand.of]))
        else:
            named_numbers.append((name, derived.number_for(character, ruleset, operand)))
    return named_numbers


def _describe_replacement(replacement: Replacement) -> list[Name]:
    check_name = WORDS[replacement.check]
    phrases: list[Name] = []
    if replacement.stat:
        phrases.append(phrase(WORDS["replaces"], check=check_name, by=WORDS[replacement.stat]))
    if replacement.throw:
        rolled_as = replacement.stat or replacement.check
        sides = 100 if rolled_as == "luck" else 20
        phrases.append(phrase(WORDS["replaces"], check=check_name, by=replacement.throw.notation(sides)))
    return phrases


def describe(effect: AlphaEffectBody) -> list[Name]:
    """Returns a phrase for each thing that an effect replaces, triggers or fires."""
    phrases: list[Name] = []
    if effect.replace:
        phrases += _describe_replacement(effect.replace)
    if effect.trigger:
        trigger = effect.trigger
        phrases.append(phrase(WORDS["triggers"], check=WORDS[trigger.check], at=trigger.at, name=trigger.name))
    if effect.fire:
        when = WORDS[f"at_{effect.fire.when}"]
        for kind, formula in effect.fire.formulas().items():
            phrases.append(phrase(WORDS[f"fires_{kind}"], when=when, dice=formula.upper()))
    return phrases


def called_check(character: AlphaCharacter, ruleset: AlphaRuleset) -> CalledCheck | None:
    """Returns the oldest check that the GM has called for from a character, with its odds, or None if none waits."""
    waiting = []
    for call in character.calls:
        check = prepare_one_sided(character, ruleset, call)
        waiting.append(CalledCheck.of(call, check.name, odds_of(check)))
    return CalledCheck.oldest(waiting)


def palette(character: AlphaCharacter, ruleset: AlphaRuleset, language: Language) -> list[PaletteLine]:
    """Returns ready-made chat lines: a check for each stat, luck and each trained skill, and each weapon's damage."""
    lines = [PaletteLine.checking(WORDS[stat], ORDINARY_DIFFICULTY, language) for stat in STATS]
    lines.append(PaletteLine.checking(WORDS["luck"], None, language))
    for skill in trained_skills(character.sheet, ruleset):
        lines.append(PaletteLine.checking(skill.name, ORDINARY_DIFFICULTY, language))
    for weapon in character.sheet.weapons:
        lines.append(PaletteLine.rolling(weapon.name, weapon.damage, language))
    return lines
