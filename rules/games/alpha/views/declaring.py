"""This module builds the part of the fight panel in which a stance is declared or queued."""

from rules.core.base import View
from rules.core.remembered import remembered
from rules.core.text import Name, phrase, signed
from rules.games.alpha import derived
from rules.games.alpha.combat import stances
from rules.games.alpha.combat.weapons import can_shoot
from rules.games.alpha.ruleset import WORDS, AlphaRuleset, Stance
from rules.games.alpha.state import AlphaCombatant, AlphaPlay, Declaration, combatant_of
from rules.tracker import order


class LocationOption(View):
    """This is a hit location that an attacker can aim for."""

    id: str
    name: Name
    threshold: int


class StanceOption(View):
    """This is a stance that can be declared, with a phrase for each thing that it does."""

    id: str
    name: Name
    does: tuple[Name, ...]
    careful_only: bool
    fixed_locations: bool
    overwatch: bool = False
    thresholds: tuple[LocationOption, ...] = ()
    """These are the locations as this stance changes them. They are left out if it does not."""


class Declarer(View):
    """This is one character's form for declaring a stance."""

    id: str
    name: str
    due: bool
    """Everyone with less foresight has declared, so the fight is waiting for this character."""
    suggested: Declaration
    """The form starts from this declaration."""
    movement: str
    locations: tuple[str, ...]
    """This is the suggested order, filled up with the torso so that it has a place for every location."""
    last: Name | None
    queued: Name | None
    MOV: int
    cMOV: int
    can_shoot: bool = True


class Declaring(View):
    """These are the viewer's forms for stances."""

    now: bool
    """This is false outside the stance step, when a stance can only be queued for the next round."""
    declarers: tuple[Declarer, ...]
    foes: tuple[str, ...]
    """The GM can queue one stance for all of these NPCs together."""


class Choices(View):
    """These are the stances and the hit locations that the forms offer. Every viewer shares them."""

    stances: tuple[StanceOption, ...]
    locations: tuple[LocationOption, ...]


def _location_options(ruleset: AlphaRuleset, threshold_change: int) -> tuple[LocationOption, ...]:
    """Returns the hit locations in their usual order, with a stance's change added to each threshold."""
    options = []
    for key, location in ruleset.locations.items():
        options.append(LocationOption(id=key, name=location.name, threshold=location.threshold + threshold_change))
    return tuple(options)


def _describe_stance(stance: Stance) -> tuple[Name, ...]:
    """Returns a phrase for each thing that a stance does, or one that says it changes nothing."""
    changes = {
        "attack": stance.attack,
        "incoming_attack": stance.incoming_attack,
        "thresholds": stance.thresholds,
        "main_actions": stance.main_actions,
        "moves": stance.moves,
    }
    phrases: list[Name] = []
    for term, change in changes.items():
        if change:
            phrases.append(phrase(WORDS["adjusts"], name=WORDS[term], by=signed(change)))
    if stance.careful_only:
        phrases.append(WORDS["stance_careful_only"])
    if stance.fixed_locations:
        phrases.append(WORDS["stance_fixed_locations"])
    if stance.overwatch:
        phrases.append(WORDS["stance_overwatch"])
    if not phrases:
        phrases.append(WORDS["no_change"])
    return tuple(phrases)


@remembered
def choices_in(ruleset: AlphaRuleset) -> Choices:
    """Returns what the forms offer under some rules."""
    options = []
    for key, stance in ruleset.stances.items():
        option = StanceOption(
            id=key,
            name=stance.name,
            does=_describe_stance(stance),
            careful_only=stance.careful_only,
            fixed_locations=stance.fixed_locations,
            overwatch=stance.overwatch,
            thresholds=_location_options(ruleset, stance.thresholds) if stance.thresholds else (),
        )
        options.append(option)
    return Choices(stances=tuple(options), locations=_location_options(ruleset, 0))


@remembered
def _first_declaration(ruleset: AlphaRuleset) -> Declaration:
    """Returns what is suggested to someone who has never declared: the library's first stance, at full speed."""
    stance_keys = list(ruleset.stances)
    return Declaration(stance=stance_keys[0], movement="full", locations=tuple(ruleset.locations))


def _latest_declaration(ruleset: AlphaRuleset, combatant: AlphaCombatant) -> Declaration | None:
    """Returns what a combatant declared most recently, unless its stance has since left the library."""
    declaration = combatant.declared or combatant.last
    if declaration is None or declaration.stance not in ruleset.stances:
        return None
    return declaration


def _suggested_movement(ruleset: AlphaRuleset, suggested: Declaration) -> str:
    # Careful movement that a stance imposed is no preference to carry over to another stance.
    if stances.stance_in(ruleset, suggested).careful_only:
        return "full"
    return suggested.movement or "full"


def _suggested_locations(ruleset: AlphaRuleset, suggested: Declaration) -> tuple[str, ...]:
    """Returns the suggested order with one entry for each place on the form. Spare places hold the torso."""
    places = len(ruleset.locations)
    location_keys = list(suggested.locations or ())
    while len(location_keys) < places:
        location_keys.append("torso")
    return tuple(location_keys[:places])


def _stance_name(ruleset: AlphaRuleset, declaration: Declaration | None) -> Name | None:
    if declaration is None:
        return None
    return stances.stance_in(ruleset, declaration).name


def _declarer(play: AlphaPlay, character_id: str, due: bool) -> Declarer:
    """Returns a character's form. It starts from what they have queued, or else from what they declared last."""
    ruleset = play.ruleset
    character = play[character_id]
    combatant = combatant_of(play, character_id)
    latest = _latest_declaration(ruleset, combatant)
    suggested = combatant.queued or latest or _first_declaration(ruleset)
    return Declarer(
        id=character.id,
        name=character.name,
        due=due,
        suggested=suggested,
        movement=_suggested_movement(ruleset, suggested),
        locations=_suggested_locations(ruleset, suggested),
        last=_stance_name(ruleset, latest),
        queued=_stance_name(ruleset, combatant.queued),
        MOV=max(0, derived.value(character, ruleset, "MOV")),
        cMOV=max(0, derived.value(character, ruleset, "cMOV")),
        can_shoot=can_shoot(character, ruleset),
    )


def _npcs_among(play: AlphaPlay, character_ids: list[str]) -> tuple[str, ...]:
    return tuple(character_id for character_id in character_ids if play[character_id].npc)


def _forms_for_this_round(play: AlphaPlay) -> Declaring | None:
    """Returns the forms of the stance step, or None if all of the viewer's characters have declared."""
    awaited_ids = stances.to_declare(play)
    own_ids = [character_id for character_id in awaited_ids if play.by.controls(play[character_id])]
    if not own_ids:
        return None

    shown_ids = own_ids
    foe_ids: tuple[str, ...] = ()
    if play.by.gm:
        # The GM is shown one form, for whoever is due, and reaches anyone else through their row.
        shown_ids = own_ids[:1]
        foe_ids = _npcs_among(play, own_ids)
    due_id = awaited_ids[0]
    declarers = [_declarer(play, character_id, due=character_id == due_id) for character_id in shown_ids]
    return Declaring(now=True, declarers=tuple(declarers), foes=foe_ids)


def _forms_for_next_round(play: AlphaPlay) -> Declaring | None:
    """Returns the forms that queue a stance, or None if none of the viewer's characters can act."""
    own_ids = [combatant.character for combatant in order.controlled(play) if order.can_act(play, combatant)]
    if not own_ids:
        return None

    if play.by.gm:
        # The GM is shown only the form for all foes, and reaches each character through their row.
        return Declaring(now=False, declarers=(), foes=_npcs_among(play, own_ids))
    declarers = [_declarer(play, character_id, due=False) for character_id in own_ids]
    return Declaring(now=False, declarers=tuple(declarers), foes=())


def declaring_for_viewer(play: AlphaPlay) -> Declaring | None:
    """Returns the viewer's forms for stances, or None if they have nothing to declare or queue."""
    if play.fight.phase in ("wrap_up", "closed"):
        return None
    if play.fight.declaring:
        return _forms_for_this_round(play)
    return _forms_for_next_round(play)


def declaring_for_character(play: AlphaPlay, character_id: str) -> Declaring:
    """Returns the form with which the GM declares or queues for one character, whoever is due."""
    has_yet_to_declare = play.fight.declaring and combatant_of(play, character_id).declared is None
    declarer = _declarer(play, character_id, due=has_yet_to_declare)
    return Declaring(now=has_yet_to_declare, declarers=(declarer,), foes=())
