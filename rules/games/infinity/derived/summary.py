"""All of a character's derived values at once, and the working behind any one of them."""

from rules.core.base import View
from rules.core.figures import Breakdown, Meter
from rules.core.text import phrase
from rules.errors import MissingError
from rules.games.infinity.derived import formulas, scores, sheet_defence, totals, vitals
from rules.games.infinity.derived.vitals import Status
from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.traits import ATTRIBUTES, SAVES, SKILLS, Attribute
from rules.games.infinity.words import WORDS

MEANINGS: dict[str, str] = {
    **dict.fromkeys(map(str, [*ATTRIBUTES, *SKILLS]), "adds_dice"),
    **dict.fromkeys(map(str, SAVES), "rolls_dice"),
    "initiative": "initiative_means",
    "speed": "speed_means",
    "defence": "defence_means",
}
"""These values have a sentence that says what they come to in play."""


class HealthTrack(View):
    """A character's intact (P), bashing (B), lethal (L) and aggravated (A) points, and what follows from them."""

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
    """Every value that follows from a character's sheet and effects."""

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


def health_track(character: InfinityCharacter) -> HealthTrack:
    """Returns the wound track together with temporary HP, the status and the wound penalty."""
    track = vitals.track_of(character)
    return HealthTrack(
        max=track.size,
        P=track.P,
        B=track.B,
        L=track.L,
        A=track.A,
        notation=str(track),
        temporary=character.sheet.temporary,
        status=vitals.status_of(character),
        penalty=vitals.wound_penalty(character),
    )


def derive_all(character: InfinityCharacter) -> InfinityDerived:
    """Returns every derived value of a character."""
    return InfinityDerived(
        attributes={name: scores.attribute_score(character, name) for name in ATTRIBUTES},
        health=health_track(character),
        will=totals.value_of(character, "will"),
        willpower=Meter(current=totals.willpower_left(character), max=totals.value_of(character, "willpower")),
        initiative=totals.value_of(character, "initiative"),
        speed=totals.value_of(character, "speed"),
        defence=totals.value_of(character, "defence"),
        defence_successes=sheet_defence.defence_successes(character),
        reduction=totals.value_of(character, "reduction"),
        will_save=totals.value_of(character, "will_save"),
        reflex=totals.value_of(character, "reflex"),
        fortitude=totals.value_of(character, "fortitude"),
        senses=totals.value_of(character, "senses"),
        energies={pool.id or "": totals.energy_meter(character, pool) for pool in character.sheet.energies},
    )


def explain_value(character: InfinityCharacter, name: str) -> Breakdown:
    """Returns the parts that add up to an attribute, a skill or a derived value, or raises MissingError."""
    if name in ATTRIBUTES:
        terms = scores.attribute_terms(character, name)
        value = scores.attribute_score(character, name)
    elif name in SKILLS:
        terms = [scores.skill_term(character, name)]
        value = scores.skill_level(character, name)
    elif name in formulas.FORMULAS or name == "defence":
        terms = totals.terms_of(character, name)
        value = totals.value_of(character, name)
    else:
        raise MissingError

    meaning = None
    if name in MEANINGS:
        meaning = phrase(WORDS[MEANINGS[name]], value=value)
    return Breakdown(name=WORDS[name], terms=tuple(terms), total=value, formula=meaning)
