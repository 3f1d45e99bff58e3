"""These views show a 無限恐怖 character: the sheet's page, and the gauges and tags that stand for it elsewhere."""

from rules.core.base import View
from rules.core.creation import Option, options
from rules.core.figures import Gauge, Health, Meter, Value
from rules.core.text import Name, Text, phrase
from rules.games.infinity.chapters import ailments, catastrophes, genes
from rules.games.infinity.checks import pools
from rules.games.infinity.derived import formulas, impairments, scores, summary, totals, vitals
from rules.games.infinity.economy import ledger
from rules.games.infinity.injuries import conditions
from rules.games.infinity.recovery import natural_recovery
from rules.games.infinity.ruleset import CHECKS, Chapters, InfinityRuleset
from rules.games.infinity.sheet import condition_kinds
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.effects import InfinityEffectBody
from rules.games.infinity.sheet.rows import Condition, Energy
from rules.games.infinity.sheet.traits import (
    ATTRIBUTES,
    ATTRIBUTES_OF,
    GROUPS,
    SAVES,
    SKILLS,
    Attribute,
    skill_name,
    usual_attribute,
    without_field,
)
from rules.games.infinity.sheet.wounds import LIGHTEST_FIRST, POINTS, Track
from rules.games.infinity.views import facts
from rules.games.infinity.views.ledger import LedgerView, ledger_view
from rules.games.infinity.views.powers import PowerOption, power_options
from rules.games.infinity.views.weapons import WeaponAttack, weapon_attacks
from rules.games.infinity.words import WORDS

MOST_BOXES = 40
"""A longer wound track is shown as a bar with its numbers."""

ENERGY_GAUGE_PREFIX = "pool-"
SHOWN_VALUES = ("health_max", *formulas.DERIVED_NAMES, "reduction")


class Trait(Value):
    """A trait is an attribute or a skill. `base` is its score on the sheet, before effects and damage."""

    base: int
    term: str
    """This is the term that explains it. A field of a skill has the skill's."""


class TraitGroup(View):
    """A group holds the physical, the mental or the social traits."""

    name: Text
    attributes: tuple[Trait, ...]
    skills: tuple[Trait, ...]


class SheetPage(View):
    """This holds what the templates of a character's sheet need, besides the stored sheet itself."""

    health: summary.HealthTrack
    boxes: str
    """The wound track has one letter here for each point, with the worst first. It is empty for a long track."""
    mending: tuple[Text, ...]
    regenerates: bool
    heals_fast: bool
    suffers: bool
    """The character has a condition that deals damage each round."""
    burning: bool
    bleeding: bool
    fighting: bool
    may_wake: bool
    all_skills: tuple[Trait, ...]
    usual_attribute: dict[str, str]
    """This gives the attribute that a check of each skill starts with."""
    willpower: Meter
    energy_gauges: dict[str, Gauge]
    """These are by the id of the pool's row."""
    attacks: dict[str, WeaponAttack]
    saves: tuple[str, ...] = tuple(SAVES)
    """These are the derived values that can be rolled."""
    used: tuple[str, ...]
    """This says which of their virtue and their vice the character has used."""
    groups: tuple[TraitGroup, ...]
    values: tuple[Value, ...]
    energies: dict[str, Meter]
    balance: str
    affordable: int
    """The character can pay the Lord God to repair this many of their own aggravated wounds."""
    powers: dict[str, PowerOption] = {}
    facts: dict[str, tuple[Name, ...]] = {}
    """This says what each holding and each condition does, by the id of its row."""
    ledger: LedgerView | None = None
    chapters: Chapters = Chapters()
    lock: Name | None = None
    may_open_lock: bool = False
    may_reach_higher: bool = False
    """The character opens stage 1 of the gene lock at will, and may force stage 2 instead."""
    may_shift_lock: bool = False
    willpower_dice: int = 3
    eased_by_rest: tuple[Option, ...] = ()


def health(character: InfinityCharacter) -> Health:
    """Returns the character's health as one word, which gives no number away."""
    status = vitals.status_of(character)
    if status != "ok":
        is_gone = status in ("dead", "destroyed")
        return Health(id=status, name=WORDS[status], level="grave", urgent=status == "dying", gone=is_gone)

    track = vitals.track_of(character)
    intact = track.P
    if intact == track.size:
        return Health(id="unhurt", name=WORDS["unhurt"], level="well")
    if 2 * intact > track.size:
        return Health(id="hurt", name=WORDS["hurt"], level="hurt")
    return Health(id="badly_hurt", name=WORDS["badly_hurt"], level="hurt")


def _wounds_gauge(character: InfinityCharacter) -> Gauge:
    track = vitals.track_of(character)
    status = vitals.status_of(character)
    text = str(track)
    if character.sheet.temporary:
        text += f" +{character.sheet.temporary}"
    return Gauge(
        id="wounds",
        name=WORDS["health"],
        value=track.P,
        most=track.size,
        text=text,
        parts={kind: track.of(kind) for kind in POINTS if track.of(kind)},
        warning=None if status == "ok" else WORDS[status],
    )


def _willpower_gauge(character: InfinityCharacter) -> Gauge:
    return Gauge(
        id="willpower",
        name=WORDS["willpower"],
        value=totals.willpower_left(character),
        most=totals.value_of(character, "willpower"),
    )


def _energy_gauge(character: InfinityCharacter, pool: Energy) -> Gauge:
    meter = totals.energy_meter(character, pool)
    name = pool.name
    if not isinstance(name, Text):
        # A name that a player typed is the same in every language.
        name = Text(en=name, hant=name, hans=name)
    return Gauge(id=f"{ENERGY_GAUGE_PREFIX}{pool.id}", name=name, value=meter.current, most=meter.max)


def gauges(character: InfinityCharacter) -> tuple[Gauge, ...]:
    """Returns the bars for wounds, willpower and each energy pool. Objects and extras have none for willpower."""
    bars = [_wounds_gauge(character)]
    if not character.sheet.object and not character.extra:
        bars.append(_willpower_gauge(character))
    for pool in character.sheet.energies:
        bars.append(_energy_gauge(character, pool))
    return tuple(bars)


def _open_lock_label(character: InfinityCharacter) -> Name | None:
    """Returns the gene lock's stage with its rounds so far and its safe rounds, or None if it is closed."""
    lock = character.lock
    if lock is None:
        return None
    return phrase(WORDS["lock_rounds"], name=lock.name, rounds=lock.rounds, safe=genes.safe_rounds(character))


def _condition_marks(character: InfinityCharacter, readable: bool) -> list[Name]:
    """Returns the tags for the conditions, then for their severe forms, and then for their catastrophes."""
    names: list[Name] = []
    severe_forms: list[Name] = []
    catastrophic: list[Name] = []
    for condition in character.sheet.conditions:
        if readable:
            names.append(phrase(WORDS["adjusts"], name=condition.name, by=condition.points))
        elif condition.kind:
            names.append(condition.name)
        else:
            # A condition that was written by hand, not taken from the library, is as private as the sheet.
            continue
        if condition.severe and impairments.is_severe(character, condition):
            severe_forms.append(WORDS[condition.severe])
        if condition.catastrophic and catastrophes.consequence(condition):
            catastrophic.append(phrase(WORDS["is_catastrophic"], name=condition.name))
    return names + severe_forms + catastrophic


def marks(character: InfinityCharacter, readable: bool) -> list[Name]:
    """Returns the tags that are shown beside a character's effects.

    Numbers are shown only if the sheet is `readable`. Anyone can see that a foe is on fire, but not how badly.
    """
    tags = _condition_marks(character, readable)
    if not readable:
        if character.lock:
            tags.append(character.lock.name)
        return tags

    lock_label = _open_lock_label(character)
    if lock_label:
        tags.append(lock_label)
    if vitals.is_conscious(character):
        wound_penalty = vitals.wound_penalty(character)
        if wound_penalty:
            tags.append(phrase(WORDS["adjusts"], name=WORDS["wound_penalty"], by=f"−{wound_penalty}"))
    return tags


def values(character: InfinityCharacter) -> tuple[Value, ...]:
    """Returns the derived values. One is marked as changed if effects, harm or an override have moved it."""
    plain_sheet = character.sheet.but(overrides={}, health_max=None, attribute_damage={}, conditions=())
    plain_character = character.without_temporary_effects().but(sheet=plain_sheet)
    shown = []
    for name in SHOWN_VALUES:
        number = totals.value_of(character, name)
        plain_number = totals.value_of(plain_character, name)
        shown.append(Value(id=name, name=WORDS[name], value=number, changed=number != plain_number))
    return tuple(shown)


def _attribute_trait(character: InfinityCharacter, attribute: Attribute) -> Trait:
    base = getattr(character.sheet.attributes, attribute)
    score = scores.attribute_score(character, attribute)
    return Trait(id=attribute, term=attribute, name=WORDS[attribute], base=base, value=score, changed=score != base)


def _skill_trait(character: InfinityCharacter, skill: str) -> Trait:
    level = scores.skill_level(character, skill)
    return Trait(id=skill, term=without_field(skill), name=skill_name(skill), base=level, value=level, changed=False)


def _listed_skills(character: InfinityCharacter) -> list[str]:
    """Returns every skill of the game in its usual order, each followed by the fields that the character has in it."""
    usual_order = list(SKILLS)
    skills = {*SKILLS, *character.sheet.skills}
    return sorted(skills, key=lambda skill: (usual_order.index(without_field(skill)), skill))


def _trait_groups(character: InfinityCharacter, skills: tuple[Trait, ...]) -> tuple[TraitGroup, ...]:
    """Sorts the attributes and these skills into the physical, mental and social groups."""
    groups = []
    for group in GROUPS:
        attributes = tuple(_attribute_trait(character, attribute) for attribute in ATTRIBUTES_OF[group])
        group_skills = tuple(skill for skill in skills if SKILLS[without_field(skill.id)] == group)
        groups.append(TraitGroup(name=WORDS[group], attributes=attributes, skills=group_skills))
    return tuple(groups)


def _mending_progress(character: InfinityCharacter) -> tuple[Text, ...]:
    """Returns a line for each kind of wound, which says how far rest has got toward mending its next point."""
    lines = []
    for wound in LIGHTEST_FIRST:
        progress = character.sheet.progress.get(wound)
        if progress is None:
            continue
        needed = natural_recovery.mending_time(character, wound)
        minutes = f"{progress.minutes}/{needed.minutes}"
        rests = f"{progress.rests}/{needed.rests}"
        lines.append(phrase(WORDS["mending"], wound=wound, minutes=minutes, rests=rests))
    return tuple(lines)


def _condition_facts(character: InfinityCharacter, condition: Condition) -> list[Name]:
    """Describes the dice that a condition costs, and the points at which it turns severe and catastrophic."""
    lines: list[Name] = []
    if condition.penalises:
        names = [CHECKS.get(key) or WORDS.terms.get(key, key) for key in condition.penalises]
        lines.append(phrase(WORDS["costs_dice"], points=condition.points, names=names))
    if condition.severe and condition.resisted_by:
        limit = impairments.severity_threshold(character, condition)
        about = WORDS[f"about_{condition.severe}"]
        lines.append(phrase(WORDS["severe_past"], limit=limit, state=WORDS[condition.severe], about=about))
    consequence = catastrophes.consequence(condition)
    if consequence and condition.catastrophic:
        lines.append(phrase(WORDS["catastrophe_came"], about=consequence))
    elif consequence:
        limit = catastrophes.threshold(character, condition)
        lines.append(phrase(WORDS["severe_past"], limit=limit, state=WORDS["catastrophic"], about=consequence))
    return lines


def _facts_by_row(character: InfinityCharacter) -> dict[str, tuple[Name, ...]]:
    facts_by_row = {}
    for holding in character.sheet.holdings:
        facts_by_row[holding.id or ""] = tuple(facts.of_grants(holding))
    for condition in character.sheet.conditions:
        facts_by_row[condition.id or ""] = tuple(_condition_facts(character, condition))
    return facts_by_row


def _boxes(track: Track) -> str:
    """Returns a letter for each point of the track, with the worst first, such as "ALLBPP". A long one has none."""
    if track.size > MOST_BOXES:
        return ""
    boxes = ""
    for kind in reversed(POINTS):
        boxes += kind * track.of(kind)
    return boxes


def sheet_page(character: InfinityCharacter, repair_price: int, ruleset: InfinityRuleset) -> SheetPage:
    """Builds the page of a character's sheet. `repair_price` is what the Lord God asks for one aggravated wound."""
    derived_values = summary.derive_all(character)
    track = vitals.track_of(character)
    skills = tuple(_skill_trait(character, skill) for skill in _listed_skills(character))

    # Someone with no intact point can spend a willpower to stay on their feet for a round.
    is_down = not track.P and not character.awake and not vitals.is_dead_or_destroyed(character)
    may_wake = is_down and derived_values.willpower.current > 0

    affordable = track.A
    if repair_price:
        affordable = min(track.A, character.sheet.points // repair_price)

    return SheetPage(
        health=derived_values.health,
        boxes=_boxes(track),
        mending=_mending_progress(character),
        regenerates=any(boon.regeneration for boon in character.boons),
        heals_fast=any(boon.regeneration or boon.fast_healing for boon in character.boons),
        suffers=bool(conditions.harming(character)),
        burning=conditions.worst(character, condition_kinds.BURNING) is not None,
        bleeding=conditions.worst(character, condition_kinds.BLEEDING) is not None,
        fighting=character.encounter is not None,
        may_wake=may_wake,
        all_skills=skills,
        usual_attribute={skill.id: usual_attribute(skill.id) for skill in skills},
        willpower=derived_values.willpower,
        energy_gauges={pool.id or "": _energy_gauge(character, pool) for pool in character.sheet.energies},
        attacks=weapon_attacks(character),
        used=character.used,
        groups=_trait_groups(character, skills),
        values=values(character),
        energies=derived_values.energies,
        balance=str(ledger.balance(character.sheet)),
        affordable=affordable,
        powers={power.id: power for power in power_options(character, ruleset)},
        facts=_facts_by_row(character),
        ledger=ledger_view(character.sheet),
        chapters=ruleset.chapters,
        lock=_open_lock_label(character),
        may_open_lock=genes.may_open(character),
        may_reach_higher=genes.stage_at_will(character) == 1,
        may_shift_lock=genes.may_shift(character),
        willpower_dice=pools.willpower_bonus(character).value,
        eased_by_rest=options({condition.id or "": condition for condition in ailments.eased_by_rest(character)}),
    )


def labels(character: InfinityCharacter) -> list[tuple[Name, int]]:
    """Returns the numbers that `{braces}` can name in a dice expression. Each is listed by its id and by its name."""
    numbers: dict[str, int] = {}
    for attribute in ATTRIBUTES:
        numbers[attribute] = scores.attribute_score(character, attribute)
    for name in SHOWN_VALUES:
        numbers[name] = totals.value_of(character, name)
    # In an expression, willpower means what is left of it, not its maximum.
    numbers["willpower"] = totals.willpower_left(character)
    numbers["wound_penalty"] = vitals.wound_penalty(character)

    labelled: list[tuple[Name, int]] = list(numbers.items())
    for name, number in numbers.items():
        labelled.append((WORDS[name], number))
    for skill in _listed_skills(character):
        level = scores.skill_level(character, skill)
        labelled.append((skill, level))
        labelled.append((skill_name(skill), level))
    return labelled


def describe(effect: InfinityEffectBody) -> list[Name]:
    """Describes the fields of an effect that only this game has, in short phrases."""
    return facts.of_special_grants(effect)
