"""Every value that follows from a sheet and its effects."""

from collections.abc import Callable
from typing import Literal, get_args

from rules.core.base import MILLION, View, divide
from rules.core.effects import Term, total
from rules.core.figures import Breakdown, Meter
from rules.core.text import phrase
from rules.errors import MissingError
from rules.games.infinity import effects
from rules.games.infinity.effects import Bonus
from rules.games.infinity.sheet import Condition, DerivedName, Energy, InfinityCharacter, Resistance, Severe
from rules.games.infinity.traits import ATTRIBUTES, WORDS, Attribute, step, triangle
from rules.games.infinity.wounds import Track, resized

Status = Literal["ok", "reeling", "unconscious", "dying", "stable", "dead", "destroyed"]
DERIVED: tuple[DerivedName, ...] = get_args(DerivedName)
Parts = Callable[[InfinityCharacter], list[Term]]
USUAL_SIZE = 5
AGILE = ("base", "dodge")
HELD: tuple[Severe, ...] = ("held_fast", "icebound")
SENSELESS: tuple[Severe, ...] = ("swooned", "asleep")
ENTANGLED = "entangled"
MANIA = "mania"


def bulk(c: InfinityCharacter) -> int:
    """One for each 2 of size above the usual, and minus one for each 2 below, on a sheet that counts it."""
    return divide(c.sheet.size - USUAL_SIZE, 2) if c.sheet.size_adjusts else 0


def _attribute_terms(c: InfinityCharacter, name: Attribute) -> list[Term]:
    terms = [Term(label=WORDS["base_score"], value=getattr(c.sheet.attributes, name))]
    if name == "strength" and bulk(c):
        terms.append(Term(label=WORDS["size"], value=bulk(c)))
    if name == "dexterity" and bulk(c) < 0:
        terms.append(Term(label=WORDS["size"], value=-bulk(c)))
    terms += effects.terms(c.boons, "adjust", name)
    if lost := c.sheet.attribute_damage.get(name):
        terms.append(Term(label=WORDS["attribute_damage"], value=-lost))
    return terms


def attribute(c: InfinityCharacter, name: Attribute) -> int:
    if c.boons or c.sheet.attribute_damage or c.sheet.size_adjusts:
        return max(0, total(_attribute_terms(c, name)))
    base: int = getattr(c.sheet.attributes, name)
    return base


def skill(c: InfinityCharacter, name: str) -> int:
    return c.sheet.skills.get(name, 0)


def _score(c: InfinityCharacter, name: Attribute, times: int = 1) -> Term:
    return Term(
        label=WORDS[name] if times == 1 else phrase(WORDS["times"], name=WORDS[name], by=times),
        value=times * attribute(c, name),
    )


def _skill(c: InfinityCharacter, name: str) -> Term:
    return Term(label=WORDS[name], value=skill(c, name))


def legend(c: InfinityCharacter, name: Attribute, scale: Callable[[int], int] = int) -> Term:
    """What a score past 5 adds."""
    return Term(label=phrase(WORDS["legend"], name=WORDS[name]), value=scale(step(attribute(c, name))))


def _size(c: InfinityCharacter) -> Term:
    return Term(label=WORDS["size"], value=c.sheet.size)


FORMULAS: dict[str, Parts] = {
    "health_max": lambda c: [_score(c, "stamina"), _size(c), legend(c, "stamina", triangle)],
    "will": lambda c: [_score(c, "resolve"), _score(c, "composure")],
    "willpower": lambda c: [
        Term(label=WORDS["will"], value=value(c, "will")),
        legend(c, "resolve"),
        legend(c, "composure"),
    ],
    "initiative": lambda c: [_score(c, "dexterity"), _score(c, "composure"), legend(c, "composure")],
    "speed": lambda c: [_score(c, "strength"), _score(c, "dexterity"), _size(c), legend(c, "dexterity")],
    "will_save": lambda c: [Term(label=WORDS["will"], value=value(c, "will")), legend(c, "resolve")],
    "reflex": lambda c: [_score(c, "dexterity"), _skill(c, "athletics")],
    "fortitude": lambda c: [_score(c, "stamina"), _skill(c, "survival")],
    "senses": lambda c: [_score(c, "perception", 10), legend(c, "perception", lambda n: 20 * n)],
    "reduction": lambda c: [Term(label=each.name, value=each.reduction) for each in c.sheet.worn_armour],
}


def _override(c: InfinityCharacter, name: str) -> Term | None:
    overrides: dict[str, int | None] = {
        "health_max": c.sheet.health_max,
        **{str(k): v for k, v in c.sheet.overrides.items()},
    }
    number = overrides.get(name)
    return None if number is None else Term(label=WORDS["set_by_hand"], value=number)


def _penalising(c: InfinityCharacter, *names: str) -> list[Condition]:
    """Returns the conditions that take points off any of these checks or values. Each kind counts once."""
    rows = sorted(c.sheet.conditions, key=lambda row: row.points)
    worst = {row.kind or row.id: row for row in rows if not set(names).isdisjoint(row.penalises)}
    return list(worst.values())


def ailing(c: InfinityCharacter, *names: str) -> list[Term]:
    """What conditions take off any of these checks or values."""
    if not c.sheet.conditions:
        return []
    return [Term(label=row.name, value=-row.points) for row in _penalising(c, *names)]


def resistance(c: InfinityCharacter, key: Resistance) -> Term:
    if key == "will":
        return Term(label=WORDS[key], value=value(c, key))
    if key == "grit":
        return Term(label=WORDS[key], value=attribute(c, "stamina") + attribute(c, "resolve"))
    return _score(c, key)


def severe_past(c: InfinityCharacter, row: Condition) -> int:
    """Returns the higher of a condition's key attributes."""
    return max(resistance(c, key).value for key in row.resisted_by)


def is_severe(c: InfinityCharacter, row: Condition) -> bool:
    if not (row.severe and row.resisted_by):
        return False
    return row.catastrophic or row.points > severe_past(c, row)


def severely(c: InfinityCharacter, among: tuple[Severe, ...]) -> Severe | None:
    for row in c.sheet.conditions:
        if row.severe in among and is_severe(c, row):
            return row.severe
    return None


def is_convulsing(c: InfinityCharacter) -> bool:
    """Catastrophic nausea leaves no actions and no base defence."""
    return any(row.catastrophic and row.severe == "retching" for row in c.sheet.conditions)


def _slowed(c: InfinityCharacter, terms: list[Term]) -> list[Term]:
    """Whatever halves speed does so before any points come off."""
    speed = max(0, total(terms))
    if form := severely(c, HELD):
        return [Term(label=WORDS[form], value=-speed)]
    halved_by = [row.name for row in _penalising(c, "speed") if row.kind == ENTANGLED and row.points]
    halving_forms: tuple[Severe, ...] = ("exhausted", "blind")
    for halving in halving_forms:
        if severely(c, (halving,)):
            halved_by.append(WORDS[halving])
    cuts = []
    for cause in halved_by:
        cuts.append(Term(label=phrase(WORDS["halved_by"], name=cause), value=speed // 2 - speed))
        speed //= 2
    return cuts + ailing(c, "speed")


def hampering(c: InfinityCharacter, agile: int, base: int) -> list[Bonus]:
    """Returns what conditions take off a defence whose base, dodge and block come to `agile`.

    Only mania cuts any further than those three.
    """
    if not c.sheet.conditions:
        return []
    left = max(0, agile)
    base = min(left, max(0, base))
    losses = []
    cuts = []
    if held := severely(c, HELD):
        losses.append(Term(label=WORDS[held], value=left))
    if is_convulsing(c):
        losses.append(Term(label=WORDS["retching"], value=base))
    if severely(c, ("despairing",)):
        losses.append(Term(label=WORDS["despairing"], value=left - base))
    for row in _penalising(c, "defence"):
        if row.kind == MANIA:
            cuts.append(Bonus(None, Term(label=row.name, value=-row.points)))
        else:
            losses.append(Term(label=row.name, value=row.points))
    for loss in losses:
        cut = min(left, loss.value)
        if cut:
            left -= cut
            cuts.append(Bonus("dodge", Term(label=loss.label, value=-cut)))
    return cuts


def _size_defence(c: InfinityCharacter) -> list[Bonus]:
    steps = bulk(c)
    if steps > 0:
        hide = Bonus("natural", Term(label=WORDS["size_natural"], value=steps))
        return [hide, Bonus("base", Term(label=WORDS["size"], value=-steps))]
    return [Bonus("dodge", Term(label=WORDS["size"], value=-steps))] if steps else []


def unhampered_defence(c: InfinityCharacter) -> list[Bonus]:
    """By type, since attacks cut some types and not others. An override stands in for what the attributes give."""
    base = Term(label=WORDS["base_defence"], value=min(attribute(c, "dexterity"), attribute(c, "perception")))
    # Perception's insight stacks with all other insight, so it goes without a type.
    own = [Bonus("base", base), Bonus("dodge", legend(c, "dexterity")), Bonus(None, legend(c, "perception"))]
    own += _size_defence(c)
    override = _override(c, "defence")
    gear = [Bonus("shield" if a.shield else "armour", Term(label=a.name, value=a.defence)) for a in c.sheet.worn_armour]
    given = effects.bonuses([boon for boon in c.boons if boon is not c.lock], "adjust", "defence")
    given += [Bonus("natural", Term(label=b.name, value=b.natural_defence)) for b in c.boons if b.natural_defence]
    counted = effects.stacked(
        [*([Bonus("base", override)] if override else own), *gear, *given, Bonus(None, wound_term(c))]
    )
    if c.lock and c.lock.adjust.get("defence"):
        counted.append(Bonus("base", Term(label=c.lock.name, value=c.lock.adjust["defence"])))
    return counted


def defence_parts(c: InfinityCharacter) -> list[Bonus]:
    counted = unhampered_defence(c)
    agile = total([bonus.term for bonus in counted if bonus.type in AGILE])
    base = total([bonus.term for bonus in counted if bonus.type == "base"])
    return counted + hampering(c, agile, base)


def parts(c: InfinityCharacter, name: str) -> list[Term]:
    if name == "defence":
        return [each.term for each in defence_parts(c)]
    override = _override(c, name)
    own = [override] if override else [term for term in FORMULAS[name](c) if term.value]
    own += effects.terms(c.boons, "adjust", name)
    return own + _slowed(c, own) if name == "speed" and c.sheet.conditions else own


def value(c: InfinityCharacter, name: str) -> int:
    number = total(parts(c, name))
    if name == "health_max":
        # A longer track could take more wounds than can be stored.
        number = min(number, MILLION)
    return number if name == "initiative" else max(0, number)


def track(c: InfinityCharacter) -> Track:
    wounds = c.sheet.wounds
    return resized(Track(0, wounds.B, wounds.L, wounds.A), value(c, "health_max"))


def status(c: InfinityCharacter) -> Status:
    now = track(c)
    if c.sheet.object:
        return "ok" if now.P and not c.sheet.dead else "destroyed"
    if c.sheet.dead:
        return "dead"
    if now.P:
        return "ok"
    if now.A:
        return "stable" if c.sheet.stable else "dying"
    return "unconscious" if now.L or c.sheet.unconscious else "reeling"


def is_gone(c: InfinityCharacter) -> bool:
    return status(c) in ("dead", "destroyed")


def is_conscious(c: InfinityCharacter) -> bool:
    on_their_feet = status(c) in ("ok", "reeling") or (c.awake and not is_gone(c))
    return on_their_feet and not severely(c, SENSELESS)


def penalty(c: InfinityCharacter) -> int:
    now = track(c)
    if c.sheet.object or c.sheet.no_wound_penalty or now.size == now.P:
        return 0
    return max(0, 3 - now.P)


def wound_term(c: InfinityCharacter) -> Term:
    return Term(label=WORDS["wound_penalty"], value=-penalty(c))


def willpower(c: InfinityCharacter) -> int:
    return max(0, value(c, "willpower") - c.sheet.willpower_spent)


def energy(c: InfinityCharacter, pool: Energy) -> Meter:
    most = max(0, pool.bonus + sum(attribute(c, each) for each in (pool.first, pool.second) if each))
    return Meter(current=max(0, most - pool.spent), max=most)


def defence_successes(c: InfinityCharacter) -> int:
    return step(attribute(c, "dexterity")) + step(attribute(c, "perception"))


class HealthTrack(View):
    max: int
    P: int
    B: int
    L: int
    A: int
    notation: str
    temporary: int
    status: Status
    penalty: int


class InfinityDerived(View):
    attributes: dict[Attribute, int]
    health: HealthTrack
    will: int
    willpower: Meter
    initiative: int
    speed: int
    defence: int
    defence_successes: int
    reduction: int
    will_save: int
    reflex: int
    fortitude: int
    senses: int
    energies: dict[str, Meter]


def health(c: InfinityCharacter) -> HealthTrack:
    now = track(c)
    return HealthTrack(
        max=now.size,
        **now._asdict(),
        notation=str(now),
        temporary=c.sheet.temporary,
        status=status(c),
        penalty=penalty(c),
    )


def derive(c: InfinityCharacter) -> InfinityDerived:
    return InfinityDerived(
        attributes={name: attribute(c, name) for name in ATTRIBUTES},
        health=health(c),
        willpower=Meter(current=willpower(c), max=value(c, "willpower")),
        defence_successes=defence_successes(c),
        energies={pool.id or "": energy(c, pool) for pool in c.sheet.energies},
        **{name: value(c, name) for name in (*DERIVED, "reduction") if name != "willpower"},
    )


def explain(c: InfinityCharacter, name: str) -> Breakdown:
    if name in ATTRIBUTES:
        return Breakdown(name=WORDS[name], terms=tuple(_attribute_terms(c, name)), total=attribute(c, name))
    if name not in (*FORMULAS, "defence"):
        raise MissingError
    return Breakdown(name=WORDS[name], terms=tuple(parts(c, name)), total=value(c, name))
