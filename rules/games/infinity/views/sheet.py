"""A 無限恐怖 character in words, gauges and rows."""

from rules.core.base import View
from rules.core.creation import Option, options
from rules.core.figures import Gauge, Health, Meter, Value
from rules.core.text import Name, Text, phrase
from rules.games.infinity import conditions, derived, ledger, pools
from rules.games.infinity.chapters import ailments, catastrophes, genes
from rules.games.infinity.effects import InfinityEffectBody
from rules.games.infinity.recovery import natural_recovery
from rules.games.infinity.ruleset import CHECKS, Chapters, InfinityRuleset, starter
from rules.games.infinity.sheet import Condition, InfinityCharacter
from rules.games.infinity.traits import (
    ATTRIBUTES,
    ATTRIBUTES_OF,
    GROUPS,
    SKILLS,
    WORDS,
    Attribute,
    kind_of,
    skill_name,
    usual_attribute,
)
from rules.games.infinity.views import facts
from rules.games.infinity.views.ledger import LedgerView, show_ledger
from rules.games.infinity.views.powers import PowerOption, power_options
from rules.games.infinity.wounds import LIGHTEST_FIRST, POINTS

MOST_BOXES = 1000
POOL = "pool-"
SHOWN = ("health_max", *derived.DERIVED, "reduction")


class Trait(Value):
    base: int


class TraitGroup(View):
    name: Text
    attributes: tuple[Trait, ...]
    skills: tuple[Trait, ...]


class SheetPage(View):
    health: derived.HealthTrack
    boxes: str
    """One letter for each point, worst first."""
    undrawn: int
    mending: tuple[Text, ...]
    regenerates: bool
    heals_fast: bool
    suffers: bool
    burning: bool
    bleeding: bool
    fighting: bool
    may_wake: bool
    all_skills: tuple[Trait, ...]
    usual_attribute: dict[str, str]
    """What a check of each skill starts from."""
    willpower: Meter
    used: tuple[str, ...]
    groups: tuple[TraitGroup, ...]
    values: tuple[Value, ...]
    energies: dict[str, Meter]
    balance: str
    affordable: int
    """How many of their own A they can pay the Lord God for."""
    powers: dict[str, PowerOption] = {}
    facts: dict[str, tuple[Name, ...]] = {}
    """What each holding and condition does, by its row."""
    ledger: LedgerView | None = None
    chapters: Chapters = Chapters()
    lock: Name | None = None
    may_open_lock: bool = False
    may_reach_higher: bool = False
    may_shift_lock: bool = False
    willpower_dice: int = 3
    eased_by_rest: tuple[Option, ...] = ()


def health(character: InfinityCharacter) -> Health:
    status, track = derived.status(character), derived.track(character)
    if status != "ok":
        gone = status in ("dead", "destroyed")
        return Health(id=status, name=WORDS[status], level="grave", urgent=status == "dying", gone=gone)
    if track.size == track.P:
        return Health(id="unhurt", name=WORDS["unhurt"], level="well")
    word = "hurt" if track.size < 2 * track.P else "badly_hurt"
    return Health(id=word, name=WORDS[word], level="hurt")


def gauges(character: InfinityCharacter) -> tuple[Gauge, ...]:
    track, status, temporary = derived.track(character), derived.status(character), character.sheet.temporary
    wounds = Gauge(
        id="wounds",
        name=WORDS["health"],
        value=track.P,
        most=track.size,
        text=f"{track}{f' +{temporary}' * bool(temporary)}",
        parts={kind: track.of(kind) for kind in POINTS if track.of(kind)},
        warning=None if status == "ok" else WORDS[status],
    )
    will = Gauge(
        id="willpower",
        name=WORDS["willpower"],
        value=derived.willpower(character),
        most=derived.value(character, "willpower"),
    )
    energies = []
    for pool in character.sheet.energies:
        meter = derived.energy(character, pool)
        name = pool.name if isinstance(pool.name, Text) else Text(en=pool.name, hant=pool.name, hans=pool.name)
        energies.append(Gauge(id=f"{POOL}{pool.id}", name=name, value=meter.current, most=meter.max))
    return (wounds, *energies) if character.sheet.object or character.extra else (wounds, will, *energies)


def _lock(character: InfinityCharacter) -> Name | None:
    lock = character.lock
    if lock is None:
        return None
    return phrase(WORDS["lock_rounds"], name=lock.name, rounds=lock.rounds, safe=genes.safe_rounds(character))


def marks(character: InfinityCharacter, readable: bool) -> list[Name]:
    """Anyone can see that a foe is on fire; how badly is one of its numbers."""
    visible = [each for each in character.sheet.conditions if each.kind or readable]
    shown = [phrase(WORDS["adjusts"], name=each.name, by=each.points) if readable else each.name for each in visible]
    shown += [WORDS[each.severe] for each in visible if each.severe and derived.is_severe(character, each)]
    for row in visible:
        if row.catastrophic and catastrophes.consequence(row):
            shown.append(phrase(WORDS["is_catastrophic"], name=row.name))
    if character.lock:
        shown.append(_lock(character) or "" if readable else character.lock.name)
    penalty = derived.penalty(character) if readable and derived.is_conscious(character) else 0
    return [*shown, *[phrase(WORDS["adjusts"], name=WORDS["wound_penalty"], by=f"−{penalty}")] * bool(penalty)]


def values(character: InfinityCharacter) -> tuple[Value, ...]:
    bare = character.sheet.but(overrides={}, health_max=None, attribute_damage={}, conditions=())
    plain = character.at_rest().but(sheet=bare)
    numbers = ((name, derived.value(character, name)) for name in SHOWN)
    return tuple(
        Value(id=name, name=WORDS[name], value=now, changed=now != derived.value(plain, name)) for name, now in numbers
    )


def _attribute(character: InfinityCharacter, name: Attribute) -> Trait:
    base, now = getattr(character.sheet.attributes, name), derived.attribute(character, name)
    return Trait(id=name, name=WORDS[name], base=base, value=now, changed=now != base)


def skills_of(character: InfinityCharacter) -> list[str]:
    """Every skill, each followed by the fields that it has been taken in."""
    return sorted({*SKILLS, *character.sheet.skills}, key=lambda skill: (list(SKILLS).index(kind_of(skill)), skill))


def _skill(character: InfinityCharacter, skill: str) -> Trait:
    level = derived.skill(character, skill)
    return Trait(id=skill, name=skill_name(skill), base=level, value=level, changed=False)


def _mending(character: InfinityCharacter) -> list[Text]:
    lines = []
    for wound in LIGHTEST_FIRST:
        if kept := character.sheet.progress.get(wound):
            need = natural_recovery.needs(character, wound)
            lines.append(
                phrase(
                    WORDS["mending"],
                    wound=wound,
                    minutes=f"{kept.minutes}/{need.minutes}",
                    rests=f"{kept.rests}/{need.rests}",
                )
            )
    return lines


def _condition_facts(character: InfinityCharacter, row: Condition) -> list[Name]:
    does: list[Name] = []
    if row.penalises:
        does.append(
            phrase(
                WORDS["costs_dice"],
                points=row.points,
                names=[CHECKS.get(key) or WORDS.terms.get(key, key) for key in row.penalises],
            )
        )
    if row.severe and row.resisted_by:
        limit = derived.severe_past(character, row)
        does.append(
            phrase(WORDS["severe_past"], limit=limit, state=WORDS[row.severe], about=WORDS[f"about_{row.severe}"])
        )
    consequence = catastrophes.consequence(row)
    if consequence and row.catastrophic:
        does.append(phrase(WORDS["catastrophe_came"], about=consequence))
    elif consequence:
        limit = catastrophes.threshold(character, row)
        does.append(phrase(WORDS["severe_past"], limit=limit, state=WORDS["catastrophic"], about=consequence))
    return does


def _facts(character: InfinityCharacter) -> dict[str, tuple[Name, ...]]:
    sheet = character.sheet
    found = {each.id: facts.of_grants(each) for each in sheet.holdings}
    found |= {each.id: _condition_facts(character, each) for each in sheet.conditions}
    return {key or "": tuple(does) for key, does in found.items()}


def sheet_page(
    character: InfinityCharacter, repair_price: int = 0, ruleset: InfinityRuleset | None = None
) -> SheetPage:
    ruleset = ruleset or starter()
    everything, skills = derived.derive(character), skills_of(character)
    track = derived.track(character)
    boxes = "".join(kind * min(track.of(kind), MOST_BOXES) for kind in reversed(POINTS))[:MOST_BOXES]
    groups = (
        TraitGroup(
            name=WORDS[group],
            attributes=tuple(_attribute(character, name) for name in ATTRIBUTES_OF[group]),
            skills=tuple(_skill(character, skill) for skill in skills if SKILLS[kind_of(skill)] == group),
        )
        for group in GROUPS
    )
    return SheetPage(
        health=everything.health,
        boxes=boxes,
        undrawn=track.size - len(boxes),
        mending=tuple(_mending(character)),
        regenerates=any(effect.regeneration for effect in character.boons),
        heals_fast=any(effect.regeneration or effect.fast_healing for effect in character.boons),
        suffers=bool(conditions.harming(character)),
        burning=conditions.worst(character, conditions.BURNING) is not None,
        bleeding=conditions.worst(character, conditions.BLEEDING) is not None,
        fighting=character.encounter is not None,
        may_wake=not (track.P or character.awake or derived.is_gone(character)) and everything.willpower.current > 0,
        all_skills=tuple(_skill(character, skill) for skill in skills),
        usual_attribute={skill: usual_attribute(skill) for skill in skills},
        willpower=everything.willpower,
        used=character.used,
        groups=tuple(groups),
        values=values(character),
        energies=everything.energies,
        balance=str(ledger.balance(character.sheet)),
        affordable=min(track.A, character.sheet.points // repair_price) if repair_price else track.A,
        powers={each.id: each for each in power_options(character, ruleset)},
        facts=_facts(character),
        ledger=show_ledger(character.sheet),
        chapters=ruleset.chapters,
        lock=_lock(character),
        may_open_lock=genes.may_open(character),
        may_reach_higher=genes.at_will(character) == 1,
        may_shift_lock=genes.may_shift(character),
        willpower_dice=pools.willpower(character).value,
        eased_by_rest=options({row.id or "": row for row in ailments.eased_by_rest(character)}),
    )


def labels(character: InfinityCharacter) -> list[tuple[Name, int]]:
    numbers = {str(name): derived.attribute(character, name) for name in ATTRIBUTES}
    numbers |= {name: derived.value(character, name) for name in SHOWN}
    numbers |= {"willpower": derived.willpower(character), "wound_penalty": derived.penalty(character)}
    named: list[tuple[Name, int]] = [(WORDS[name], number) for name, number in numbers.items()]
    for skill in skills_of(character):
        named += [(spelling, derived.skill(character, skill)) for spelling in (skill, skill_name(skill))]
    return [*numbers.items(), *named]


def describe(effect: InfinityEffectBody) -> list[Name]:
    return facts.beyond_numbers(effect)
