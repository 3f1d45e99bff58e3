"""What pages and the API show of a campaign as a whole."""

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
from rules.views.visible_encounter import VisibleEncounter, show_encounter


class EncounterSummary(View):
    id: str
    name: str
    phase: str
    phase_name: Text
    round: int
    running: bool
    secret: bool


class Prompt(View):
    character: str
    name: str
    asks: SerializeAsAny[View]


class AwaitedCheck(View):
    """One call, with those who have yet to answer it."""

    id: str
    check: Name
    why: str
    private: bool
    waiting: tuple[Prompt, ...]


@once_a_revision
def sight(snapshot: Snapshot, key: str, viewer: Viewer) -> VisibleEncounter:
    return VisibleEncounter(snapshot.read_only_play(key, viewer))


def encounter_view(snapshot: Snapshot, key: str, viewer: Viewer) -> EncounterView:
    return show_encounter(snapshot.read_only_play(key, viewer))


def timing_names(snapshot: Snapshot, characters: list[Character], viewer: Viewer) -> dict[str, str]:
    """Of those whose places time these characters' effects, as far as the viewer can see them."""
    anchors = set()
    for character in characters:
        for effect in character.as_seen_by(viewer).effects:
            if effect.until and effect.until.slot:
                anchors.add(effect.until.slot)
    if not anchors:
        return {}
    world = snapshot.world(anchors)
    return {key: each.name for key, each in world.characters.items() if viewer.among(world.known_to(each))}


def glances(snapshot: Snapshot, characters: list[Character], viewer: Viewer) -> list[CharacterSummary]:
    known = [each for each in characters if viewer.knows(each)]
    names = timing_names(snapshot, known, viewer)
    return [summarize(snapshot.game, each, snapshot.ruleset, viewer, names) for each in known]


def collection_summaries(snapshot: Snapshot, collection: str, viewer: Viewer) -> list[CharacterSummary]:
    return glances(snapshot, snapshot.collection(collection), viewer)


def own_characters(snapshot: Snapshot, viewer: Viewer) -> list[Character]:
    return [each for each in snapshot.collection("party") if viewer.plays and each.owner == viewer.id]


def encounters(snapshot: Snapshot, viewer: Viewer, collection: str = "encounters") -> list[Encounter]:
    return [each for each in snapshot.collection(collection) if viewer.gm or not each.secret]


def summaries(snapshot: Snapshot, viewer: Viewer, collection: str = "encounters") -> list[EncounterSummary]:
    return [
        EncounterSummary(
            id=each.id,
            name=each.name,
            phase=each.phase,
            phase_name=snapshot.game.words[each.phase],
            round=each.round,
            running=each.running,
            secret=each.secret,
        )
        for each in encounters(snapshot, viewer, collection)
    ]


def current_encounter(snapshot: Snapshot, viewer: Viewer) -> str | None:
    """The one that the table page shows: the viewer's own fight, else any, else the newest that is on show."""
    own = {each.encounter for each in own_characters(snapshot, viewer)}
    on_show = [each for each in reversed(snapshot.collection("encounters")) if not each.secret]
    best = max(on_show, key=lambda each: (each.id in own, each.running), default=None)
    return best.id if best else None


def calls(snapshot: Snapshot, viewer: Viewer) -> list[Call]:
    """What a player's characters are awaited for. The GM has the whole table in view, and is never called."""
    if viewer.gm or not viewer.plays:
        return []
    if table := snapshot.game.card_table:
        return table.calls(snapshot.at_the_cards(viewer))
    key = current_encounter(snapshot, viewer)
    seen = sight(snapshot, key, viewer) if key else None
    if seen is None or seen.current is None or not viewer.controls(seen.play[seen.current.character]):
        return []
    what = COMMON_WORDS["your_turn" if seen.active else "your_declaration"]
    return [Call(what=what, who=seen.names[seen.current.character])]


def prompts(snapshot: Snapshot, viewer: Viewer) -> list[Prompt]:
    """What the viewer's characters are asked to do; the GM can answer for anyone."""
    party = [each for each in snapshot.collection("party") if each.called and viewer.controls(each)]
    asked = ((each, snapshot.game.checks.prompt(each, snapshot.ruleset)) for each in party)
    return [Prompt(character=each.id, name=each.name, asks=asks) for each, asks in asked if asks]


def awaited_checks(snapshot: Snapshot, viewer: Viewer) -> tuple[AwaitedCheck, ...]:
    by_call: dict[str, list[tuple[Prompt, CalledCheck]]] = {}
    for prompt in prompts(snapshot, viewer):
        for asked in prompt.asks.waiting if isinstance(prompt.asks, CalledCheck) else ():
            by_call.setdefault(asked.id or "", []).append((prompt, asked))
    found = []
    for key, pairs in by_call.items():
        waiting = tuple(prompt.model_copy(update={"asks": asked}) for prompt, asked in pairs)
        first = pairs[0][1]
        found.append(AwaitedCheck(id=key, check=first.check, why=first.why, private=first.private, waiting=waiting))
    # Or the GM's buttons would change places as answers come in.
    return tuple(sorted(found, key=lambda check: check.id) if viewer.gm else found)
