"""An Alpha character in words, gauges and rows."""

from rules.core.base import View
from rules.core.figures import CalledCheck as CalledCheck
from rules.core.figures import Gauge, Health, PaletteLine, Value
from rules.core.text import Language, Name, Text, phrase
from rules.games.alpha import checks, derived
from rules.games.alpha.commands.checks import prepared
from rules.games.alpha.effects import STATS, AlphaEffectBody
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Archetype
from rules.games.alpha.sheet import AlphaCharacter, CheckTerms, DerivedName


class StatRow(Value):
    hint: Text
    base: int
    bonus: int


class SheetPage(View):
    archetype: Archetype | None
    stats: tuple[StatRow, ...]
    values: tuple[Value, ...]
    overridable: tuple[Value, ...]
    foresight: str
    too_low: tuple[Text, ...]


def health(character: AlphaCharacter) -> Health:
    current, most = derived.hp(character), derived.value(character, "HP")
    if current == 0:
        return Health(id="down", name=WORDS["down"], level="grave")
    if current >= most:
        return Health(id="unhurt", name=WORDS["unhurt"], level="well")
    word = "hurt" if 2 * current > most else "badly_hurt"
    return Health(id=word, name=WORDS[word], level="hurt")


def gauges(character: AlphaCharacter, ruleset: AlphaRuleset) -> tuple[Gauge, ...]:
    hp, stress, limit = derived.hp(character), character.sheet.stress, derived.value(character, "ST")
    shown = [
        Gauge(
            id="hp",
            name=WORDS["HP"],
            value=hp,
            most=derived.value(character, "HP"),
            warning=None if hp else WORDS["zero_hp"],
        )
    ]
    if character.sheet.archetype or character.sheet.old_human or stress:
        warning = WORDS["stress_limit"] if stress >= limit else None
        shown.append(Gauge(id="stress", name=WORDS["ST"], value=stress, most=limit, warning=warning))
    if corruption := derived.corruption(character, ruleset):
        warning, span = None if corruption.normal else WORDS["abnormal"], corruption.tolerance
        shown.append(
            Gauge(id="corruption", name=WORDS["COR"], value=corruption.current, signed=True, most=span, warning=warning)
        )
    return tuple(shown)


def sheet_page(character: AlphaCharacter, ruleset: AlphaRuleset) -> SheetPage:
    unaffected = character.but(effects=(), sheet=character.sheet.but(overrides={}))

    def row(name: DerivedName) -> Value:
        now = derived.value(character, name)
        return Value(id=name, name=WORDS[name], value=now, changed=now != derived.value(unaffected, name))

    stats = tuple(
        StatRow(
            id=stat,
            name=WORDS[stat],
            hint=WORDS[f"{stat}_hint"],
            base=derived.score(unaffected, stat),
            value=derived.score(character, stat),
            changed=derived.score(character, stat) != derived.score(unaffected, stat),
            bonus=derived.bonus(character, stat),
        )
        for stat in STATS
    )
    rows = tuple(row(name) for name in derived.DERIVED if name != "COR" or derived.is_old_human(character, ruleset))
    armour = derived.protection(character)
    return SheetPage(
        archetype=ruleset.archetype(character.sheet.archetype),
        stats=stats,
        values=(
            *rows,
            Value(id="armour", name=WORDS["armour"], value=armour, changed=armour != derived.protection(unaffected)),
        ),
        overridable=rows,
        foresight=derived.foresight_stat(character),
        too_low=tuple(stat.name for stat in stats if stat.value < 1),
    )


def labels(character: AlphaCharacter) -> list[tuple[Name, int]]:
    found: list[tuple[Name, int]] = []
    for stat in STATS:
        score, bonus = derived.score(character, stat), derived.bonus(character, stat)
        found += [(stat, score), (WORDS[stat], score), (derived.bonus_name(stat), bonus)]
        found += [(f"{stat}{suffix}", bonus) for suffix in (" bonus", "加成")]
    current: dict[str, int] = {
        "HP": derived.hp(character),
        "ST": character.sheet.stress,
        "COR": character.sheet.corruption,
    }
    for name in derived.DERIVED:
        number = current.get(name, derived.value(character, name))
        found += [(name, number), (WORDS[name], number)]
    return found


def describe(effect: AlphaEffectBody) -> list[Name]:
    does: list[Name] = []
    if (replace := effect.replace) and replace.stat:
        does.append(phrase(WORDS["replaces"], check=WORDS[replace.check], by=WORDS[replace.stat]))
    if replace and replace.throw:
        sides = 100 if (replace.stat or replace.check) == "luck" else 20
        does.append(phrase(WORDS["replaces"], check=WORDS[replace.check], by=replace.throw.notation(sides)))
    if trigger := effect.trigger:
        does.append(phrase(WORDS["triggers"], check=WORDS[trigger.check], at=trigger.at, name=trigger.name))
    for kind in ("damage", "heal", "stress"):
        if effect.fire and (formula := getattr(effect.fire, kind)):
            does.append(phrase(WORDS[f"fires_{kind}"], when=WORDS[f"at_{effect.fire.when}"], dice=formula.upper()))
    return does


def called_check(character: AlphaCharacter) -> CalledCheck | None:
    waiting = []
    for called in character.calls:
        check = prepared(character, called)
        waiting.append(CalledCheck.of(called, check.name, checks.odds(check)))
    return CalledCheck.oldest(waiting)


def palette(character: AlphaCharacter, language: Language) -> list[PaletteLine]:
    usual = CheckTerms(stat="luck").difficulty
    return [
        *(PaletteLine.checking(WORDS[stat], usual, language) for stat in STATS),
        PaletteLine.checking(WORDS["luck"], None, language),
        *(PaletteLine.rolling(weapon.name, weapon.damage, language) for weapon in character.sheet.weapons),
    ]
