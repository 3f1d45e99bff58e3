"""What a character's conditions do to their checks, speed and defence, and which conditions are severe."""

from rules.core.effects import Term
from rules.core.text import phrase
from rules.games.infinity.derived import formulas, scores
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.condition_kinds import ENTANGLED, MANIA
from rules.games.infinity.sheet.effects import Bonus
from rules.games.infinity.sheet.rows import Condition, Resistance, SevereForm
from rules.games.infinity.words import WORDS

IMMOBILE_FORMS: tuple[SevereForm, ...] = ("held_fast", "icebound")
UNCONSCIOUS_FORMS: tuple[SevereForm, ...] = ("swooned", "asleep")
HALF_SPEED_FORMS: tuple[SevereForm, ...] = ("exhausted", "blind")


def _penalising_conditions(character: InfinityCharacter, *names: str) -> list[Condition]:
    """Returns the conditions that take points off any of these checks or values. Only the worst of a kind counts."""
    worst_of_kind = {}
    # The mildest come first, so a worse condition replaces a milder one of its kind.
    for condition in sorted(character.sheet.conditions, key=lambda condition: condition.points):
        if not set(names).isdisjoint(condition.penalises):
            worst_of_kind[condition.kind or condition.id] = condition
    return list(worst_of_kind.values())


def condition_penalties(character: InfinityCharacter, *names: str) -> list[Term]:
    """Returns what conditions take off any of these checks or values."""
    if not character.sheet.conditions:
        return []
    conditions = _penalising_conditions(character, *names)
    return [Term(label=condition.name, value=-condition.points) for condition in conditions]


def resistance_term(character: InfinityCharacter, name: Resistance) -> Term:
    """Returns a value that resists conditions, labelled with its name."""
    if name == "will":
        return formulas.will_term(character)
    if name == "grit":
        grit = scores.attribute_score(character, "stamina") + scores.attribute_score(character, "resolve")
        return Term(label=WORDS["grit"], value=grit)
    return scores.attribute_term(character, name)


def severity_threshold(character: InfinityCharacter, condition: Condition) -> int:
    """Returns the most points that a condition can have without being severe: the highest value that resists it."""
    return max(resistance_term(character, name).value for name in condition.resisted_by)


def is_severe(character: InfinityCharacter, condition: Condition) -> bool:
    """Returns whether a condition has turned into its severe form, as drowsiness turns into sleep."""
    if not condition.severe or not condition.resisted_by:
        return False
    return condition.catastrophic or condition.points > severity_threshold(character, condition)


def find_severe_form(character: InfinityCharacter, among: tuple[SevereForm, ...]) -> SevereForm | None:
    """Returns one of these severe forms that the character suffers from, or None if they suffer from none."""
    for condition in character.sheet.conditions:
        if condition.severe in among and is_severe(character, condition):
            return condition.severe
    return None


def is_convulsing(character: InfinityCharacter) -> bool:
    """Returns whether they have catastrophic nausea, which leaves them no actions and no base defence."""
    return any(condition.catastrophic and condition.severe == "retching" for condition in character.sheet.conditions)


def speed_penalties(character: InfinityCharacter, speed: int) -> list[Term]:
    """Returns what conditions take off this speed. Whatever halves it does so before any points come off."""
    immobile_form = find_severe_form(character, IMMOBILE_FORMS)
    if immobile_form:
        return [Term(label=WORDS[immobile_form], value=-speed)]

    halved_by = []
    for condition in _penalising_conditions(character, "speed"):
        if condition.kind == ENTANGLED and condition.points:
            halved_by.append(condition.name)
    for form in HALF_SPEED_FORMS:
        if find_severe_form(character, (form,)):
            halved_by.append(WORDS[form])

    penalties = []
    for cause in halved_by:
        halved = speed // 2
        penalties.append(Term(label=phrase(WORDS["halved_by"], name=cause), value=halved - speed))
        speed = halved
    return penalties + condition_penalties(character, "speed")


def _defence_lost_to_severe_forms(character: InfinityCharacter, agile: int, base: int) -> list[Term]:
    """Returns how much defence each severe form takes away. `agile` is base, dodge and block defence together."""
    losses = []
    immobile_form = find_severe_form(character, IMMOBILE_FORMS)
    if immobile_form:
        losses.append(Term(label=WORDS[immobile_form], value=agile))
    if is_convulsing(character):
        losses.append(Term(label=WORDS["retching"], value=base))
    if find_severe_form(character, ("despairing",)):
        losses.append(Term(label=WORDS["despairing"], value=agile - base))
    return losses


def defence_penalties(character: InfinityCharacter, agile: int, base: int) -> list[Bonus]:
    """Returns what conditions take off a defence whose base, dodge and block come to `agile`.

    Conditions can take away no more than those three. Mania is the exception, and comes off the whole defence.
    """
    if not character.sheet.conditions:
        return []
    agile_left = max(0, agile)
    base = min(agile_left, max(0, base))

    penalties = []
    losses = _defence_lost_to_severe_forms(character, agile_left, base)
    for condition in _penalising_conditions(character, "defence"):
        if condition.kind == MANIA:
            penalties.append(Bonus(None, Term(label=condition.name, value=-condition.points)))
        else:
            losses.append(Term(label=condition.name, value=condition.points))

    for loss in losses:
        points = min(agile_left, loss.value)
        if points:
            agile_left -= points
            penalties.append(Bonus("dodge", Term(label=loss.label, value=-points)))
    return penalties
