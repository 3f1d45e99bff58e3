"""This module says what pages and the API show of a campaign as a whole.

Most of it runs for every viewer after every command, so it reads only from the snapshot and does little work.
"""

from pydantic import SerializeAsAny

from core.storage.memo import once_a_revision
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.base import View
from rules.core.figures import Call, CalledCheck
from rules.core.text import COMMON_WORDS, Name, Text
from rules.tracker.state import Encounter
from rules.views.characters import CharacterSummary, summarize
from rules.views.encounters import EncounterView
from rules.views.visible_encounter import Seen, VisibleEncounter, show_encounter


class EncounterSummary(View):
    """This is an encounter as a list shows it."""

    id: str
    name: str
    phase: str
    phase_name: Text
    round: int
    running: bool
    secret: bool
    map: str | None


class Prompt(View):
    """A prompt says what one character is asked to do, such as to roll a check that the GM has called for."""

    character: str
    name: str
    asks: SerializeAsAny[View]


class AwaitedCheck(View):
    """This is one check that the GM has called for, with a prompt for each character who has yet to answer it."""

    id: str
    check: Name
    why: str
    private: bool
    waiting: tuple[Prompt, ...]


@once_a_revision
def _owners_of_secrets(snapshot: Snapshot, encounter_id: str, group_id: str | None) -> set[str]:
    """Returns the ids of the players who know of a combatant that the others do not, such as their own hidden one."""
    play = snapshot.read_only_play(encounter_id, Viewer(group=group_id))
    user_ids: set[str] = set()
    for combatant in play.fight.combatants:
        user_ids.update(combatant.known_to(play[combatant.character]) or ())
    return user_ids


@once_a_revision
def _seen_by_all(snapshot: Snapshot, encounter_id: str, group_id: str | None) -> Seen:
    return VisibleEncounter(snapshot.read_only_play(encounter_id, Viewer(group=group_id))).seen


@once_a_revision
def visible_encounter(snapshot: Snapshot, encounter_id: str, viewer: Viewer) -> VisibleEncounter:
    """Returns what the viewer may know of an encounter. All the regions of a page share one result."""
    play = snapshot.read_only_play(encounter_id, viewer)
    if viewer.gm or viewer.id in _owners_of_secrets(snapshot, encounter_id, viewer.group):
        return VisibleEncounter(play)
    return VisibleEncounter(play, _seen_by_all(snapshot, encounter_id, viewer.group))


def encounter_view(snapshot: Snapshot, encounter_id: str, viewer: Viewer) -> EncounterView:
    """Returns the whole of an encounter as the viewer is shown it."""
    return show_encounter(snapshot.read_only_play(encounter_id, viewer))


def timing_names(snapshot: Snapshot, characters: list[Character], viewer: Viewer) -> dict[str, str]:
    """Returns the names, by id, of those whose turns end these characters' effects.

    An effect can last until someone's turn, and its label then names them. Anyone unknown to the viewer is left out.
    """
    timing_ids = set()
    for character in characters:
        for effect in character.as_seen_by(viewer).effects:
            if effect.until and effect.until.slot:
                timing_ids.add(effect.until.slot)
    if not timing_ids:
        return {}

    world = snapshot.world(timing_ids)
    names = {}
    for character_id, character in world.characters.items():
        if viewer.among(world.known_to(character)):
            names[character_id] = character.name
    return names


def character_summaries(snapshot: Snapshot, characters: list[Character], viewer: Viewer) -> list[CharacterSummary]:
    """Returns a summary of each of these characters that the viewer knows of."""
    known = viewer.known_among(characters)
    names = timing_names(snapshot, known, viewer)
    return [summarize(snapshot.game, character, snapshot.ruleset, viewer, names) for character in known]


def collection_summaries(snapshot: Snapshot, collection: str, viewer: Viewer) -> list[CharacterSummary]:
    """Returns a summary of each character that the viewer knows of in a collection, such as `party` or `npcs`."""
    return character_summaries(snapshot, snapshot.collection(collection), viewer)


def own_characters(snapshot: Snapshot, viewer: Viewer) -> list[Character]:
    """Returns the members of the party that the viewer owns. A spectator has none."""
    party = snapshot.collection("party")
    if not viewer.plays:
        return []
    return [character for character in party if character.owner == viewer.id]


def encounters(snapshot: Snapshot, viewer: Viewer, collection: str = "encounters") -> list[Encounter]:
    """Returns the open encounters, or the `closed` ones. Only the GM gets those that are secret."""
    return [encounter for encounter in snapshot.collection(collection) if encounter.is_known_to(viewer)]


def encounter_summaries(snapshot: Snapshot, viewer: Viewer, collection: str = "encounters") -> list[EncounterSummary]:
    """Returns a summary of each open encounter, or each `closed` one, that the viewer may know of."""
    summaries = []
    for encounter in encounters(snapshot, viewer, collection):
        summary = EncounterSummary(
            id=encounter.id,
            name=encounter.name,
            phase=encounter.phase,
            phase_name=snapshot.game.words[encounter.phase],
            round=encounter.round,
            running=encounter.running,
            secret=encounter.secret,
            map=encounter.map,
        )
        summaries.append(summary)
    return summaries


def current_encounter_id(snapshot: Snapshot, viewer: Viewer) -> str | None:
    """Returns the id of the encounter that the table page shows, or None if every open encounter is secret.

    An encounter with one of the viewer's characters comes first, then one that is running, and then the newest.
    """
    open_encounters: list[Encounter] = snapshot.collection("encounters")
    newest_first = [encounter for encounter in reversed(open_encounters) if not encounter.secret]
    if viewer.group:
        newest_first = [encounter for encounter in newest_first if encounter.is_for(viewer.group)]
    if not newest_first:
        return None
    if len(newest_first) == 1:
        return newest_first[0].id
    own_encounter_ids = {character.encounter for character in own_characters(snapshot, viewer)}
    # Among equals, `max` takes the first.
    best = max(newest_first, key=lambda encounter: (encounter.id in own_encounter_ids, encounter.running))
    return best.id


def calls(snapshot: Snapshot, viewer: Viewer) -> list[Call]:
    """Returns what the table is waiting for a player's characters to do: a turn, a declaration or a play of cards.

    The GM has the whole table in view, and is never called.
    """
    if viewer.gm or not viewer.plays:
        return []
    card_table = snapshot.game.card_table
    if card_table:
        return card_table.calls(snapshot.at_the_cards(viewer))

    encounter_id = current_encounter_id(snapshot, viewer)
    if encounter_id is None:
        return []
    encounter = visible_encounter(snapshot, encounter_id, viewer)
    if encounter.current is None:
        return []
    character_id = encounter.current.character
    if not viewer.controls(encounter.play[character_id]):
        return []
    what = "your_turn" if encounter.active else "your_declaration"
    return [Call(what=COMMON_WORDS[what], who=encounter.names[character_id], character=character_id)]


def _prompts(snapshot: Snapshot, viewer: Viewer) -> list[Prompt]:
    """Returns what the viewer's characters are asked to do. The GM can answer for anyone."""
    prompts = []
    for character in snapshot.collection("party"):
        if not character.called or not viewer.controls(character):
            continue
        asks = snapshot.game.checks.prompt(character, snapshot.ruleset)
        if asks:
            prompts.append(Prompt(character=character.id, name=character.name, asks=asks))
    return prompts


def awaited_checks(snapshot: Snapshot, viewer: Viewer) -> tuple[AwaitedCheck, ...]:
    """Returns the checks that the GM has called for and the viewer can answer. One call may be to many characters."""
    check_by_call: dict[str, CalledCheck] = {}
    prompts_by_call: dict[str, list[Prompt]] = {}
    for prompt in _prompts(snapshot, viewer):
        if not isinstance(prompt.asks, CalledCheck):
            continue
        for called in prompt.asks.waiting:
            call_id = called.id or ""
            check_by_call.setdefault(call_id, called)
            prompts_by_call.setdefault(call_id, []).append(prompt.model_copy(update={"asks": called}))

    checks = []
    for call_id, called in check_by_call.items():
        waiting = tuple(prompts_by_call[call_id])
        check = AwaitedCheck(id=call_id, check=called.check, why=called.why, private=called.private, waiting=waiting)
        checks.append(check)
    if viewer.gm:
        # Without a fixed order, the GM's buttons would change places as answers come in.
        checks.sort(key=lambda check: check.id)
    return tuple(checks)
