"""Shares with the players one of the parts of an adventure that would not have been a secret."""

from django.db import transaction

from core.seats import Seat
from core.storage import commands, house_rules, records
from core.storage.snapshot import Snapshot
from core.storage.writes import Receipt, Retry, Write, run_write
from rules.core.base import Frozen
from rules.core.events import GM_ONLY, Event
from rules.core.house import checks
from rules.core.parts.films import FILM
from rules.core.play import Play
from rules.core.ruleset import Entries
from rules.errors import RuleError
from rules.travel.state import Leg, Place
from sheets.catalogue.outlines import load_outlines
from table.adventures.arrivals import Arrival, Part, find_arrival, unoffered, with_revealed
from table.adventures.library_entries import FOES, needed_by, with_entries
from table.adventures.offered_places import in_their_places
from table.travel.queries import caravan_in, chart_in

PARTS_THAT_NEED_ENTRIES = ("characters", "catalogue")


class Sharing(Frozen):
    """Names the part of an adventure that the players are to get."""

    part: Part


def _secret_on_route(snapshot: Snapshot, arrival: Arrival) -> set[str]:
    chart = chart_in(snapshot)
    things: list[Place | Leg] = [*chart.places, *chart.legs]
    return {thing.id for thing in things if thing.secret}.intersection(arrival.open_on_route)


def _secret_in_catalogue(snapshot: Snapshot, arrival: Arrival) -> set[str]:
    if not arrival.open_in_catalogue:
        return set()
    secret_ids = {outline.id for outline in load_outlines(snapshot.campaign) if outline.secret}
    return secret_ids.intersection(arrival.open_in_catalogue)


def lacks_entries(snapshot: Snapshot, library: Entries) -> bool:
    """Returns whether any of these entries, other than the foes, is missing from the campaign's libraries."""
    for section, entries in library.items():
        if section != FOES and entries.keys() - snapshot.ruleset.library(section).keys():
            return True
    return False


def _film_can_begin(snapshot: Snapshot, arrival: Arrival) -> bool:
    films = snapshot.game.films
    return bool(arrival.waiting_films and films and not films.is_running(snapshot.singles.get(FILM)))


def waiting_parts(snapshot: Snapshot, arrival: Arrival) -> list[Part]:
    """Returns the parts of an adventure that the players do not have yet."""
    parts: list[Part] = []
    if unoffered(snapshot, arrival):
        parts.append("characters")
    if lacks_entries(snapshot, arrival.library):
        parts.append("library")
    if _secret_on_route(snapshot, arrival):
        parts.append("route")
    if _secret_in_catalogue(snapshot, arrival):
        parts.append("catalogue")
    if _film_can_begin(snapshot, arrival):
        parts.append("film")
    return parts


def _opened_route(snapshot: Snapshot, arrival: Arrival) -> dict[str, Frozen]:
    """Returns the chart and the caravan. A party keeps any place, supplies and vehicle that it has."""
    chart = with_revealed(chart_in(snapshot), _secret_on_route(snapshot, arrival))

    caravan = caravan_in(snapshot)
    start = arrival.setting_out
    if start and caravan.at is None and start.at in {place.id for place in chart.places}:
        supplies = caravan.supplies or start.supplies
        caravan = caravan.but(at=start.at, supplies=supplies, vehicle=caravan.vehicle or start.vehicle)
    assert chart.id
    return {chart.id: chart, records.key_of(snapshot.campaign.id, "route"): caravan}


def _add_entries(write: Write, library: Entries) -> None:
    game = write.snapshot.game
    old_ruleset = write.snapshot.ruleset
    # A foe arrived at once, so one that is missing now has been removed by the GM.
    entries = {section: added for section, added in library.items() if section != FOES}
    new_ruleset = with_entries(old_ruleset, entries)
    checks.check_usable(game, old_ruleset, new_ruleset, allow_unknown_labels=True)
    house_rules.save(write, new_ruleset, also_removed={})


def _needed_entries(snapshot: Snapshot, arrival: Arrival, part: Part) -> Entries:
    """Returns the adventure's entries that a waiting part names, such as a ready-made character's archetype."""
    things: list[Frozen] = []
    if part == "characters":
        things += unoffered(snapshot, arrival)
    elif part == "catalogue":
        things += snapshot.load(_secret_in_catalogue(snapshot, arrival), Frozen).values()
    contents = [thing.model_dump(mode="json") for thing in things]
    return needed_by(contents, arrival.library, snapshot.ruleset)


def add_needed_entries(write: Write, arrival: Arrival, part: Part) -> None:
    """Puts in the libraries what the players will need to use a part, within a write that does nothing else."""
    write.seat.require_gm()
    needed = _needed_entries(write.snapshot, arrival, part)
    if lacks_entries(write.snapshot, needed):
        _add_entries(write, needed)
    else:
        write.report([])


def _begin_next_film(write: Write, arrival: Arrival) -> None:
    films = write.snapshot.game.films
    assert films
    # A record that the write has not read would be inserted anew.
    find_arrival(write.snapshot, arrival.id)

    def begin(play: Play) -> None:
        films.begin(play, arrival.waiting_films[0])
        play.others[arrival.id] = arrival.but(waiting_films=arrival.waiting_films[1:])

    commands.run_in_write(write, begin)


def share_in(write: Write, arrival: Arrival, part: Part) -> None:
    """Shares one part, within a write that does nothing else."""
    snapshot = write.snapshot
    if part == "library":
        _add_entries(write, arrival.library)
        return
    if part == "film":
        _begin_next_film(write, arrival)
        return

    states: dict[str, Frozen] = {}
    if part == "characters":
        # A record that the write has not read would be inserted anew.
        arrival = find_arrival(snapshot, arrival.id).but(offered_at=write.entry.revision)
        characters = unoffered(snapshot, arrival)
        states = in_their_places(snapshot, arrival, {character.id for character in characters})
        for character in characters:
            states[character.id] = character.but(archived=False, exposure="open")
    elif part == "route":
        states = _opened_route(snapshot, arrival)
    else:
        for key, entry in snapshot.load(_secret_in_catalogue(snapshot, arrival), Frozen).items():
            states[key] = entry.model_copy(update={"secret": False})
    write.save(states, dict.fromkeys(states, write.entry.revision))
    write.report([Event(code=f"adventure_{part}_shared", values={"title": arrival.title}, readers=GM_ONLY)])


def share(seat: Seat, arrival_id: str, part: Part, retry: Retry | None = None) -> Receipt:
    """Shares one part of an adventure, as a step that can be undone. Raises RuleError if that part is not waiting."""

    def work(write: Write) -> None:
        write.seat.require_gm()
        arrival = find_arrival(write.snapshot, arrival_id)
        if part not in waiting_parts(write.snapshot, arrival):
            raise RuleError("nothing_to_share")
        share_in(write, arrival, part)

    stored = seat.require_gm().stored
    waiting_arrival = stored.load([arrival_id], Arrival).get(arrival_id)
    with transaction.atomic():
        # One write cannot hold both house rules and states for undo, so the entries are a step of their own.
        if waiting_arrival and lacks_entries(stored, _needed_entries(stored, waiting_arrival, part)):
            run_write(seat, lambda write: add_needed_entries(write, waiting_arrival, part))
        return run_write(seat, work, retry)
