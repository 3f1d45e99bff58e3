"""Takes an adventure out of a campaign again. `leftovers` decides what stays."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from pydantic import Field

from campaigns.journal import saving
from campaigns.journal.schemas import PageEdit
from campaigns.models import Page
from campaigns.upkeep import storage_use
from core.models import Campaign
from core.seats import Seat
from core.storage import formats, house_rules, records, undo, write_priority
from core.storage.writes import Result, Retry, Write, lock, run_write
from rules.characters import Character
from rules.core.base import Frozen, View
from rules.core.events import GM_ONLY, Event
from rules.core.text import say
from rules.travel.state import Caravan, Leg, Place
from sheets.models import Note
from table.adventures import carried_histories
from table.adventures.arrivals import POSSIBLE_ID, Arrival, find_arrival
from table.adventures.leftovers import Leftovers, Reason
from table.travel.queries import chart_in

ROWS_AT_ONCE = 500


class TakingOut(Frozen):
    """These are the options for taking an adventure out."""

    force: bool = Field(
        False,
        description="This also takes what has been changed or shown. Such pages and characters go to the bin, and the "
        "rest is deleted. What is in use always stays.",
    )


class Staying(View):
    """This is something of an adventure's that stays in the campaign."""

    name: str
    reason: Reason


class Removal(View):
    """Says what taking an adventure out removes, and what it leaves."""

    removed: int = Field(description="So many pages, characters, scenes, maps, encounters, places and entries go.")
    staying: list[Staying]


def _removal(seat: Seat, leftovers: Leftovers) -> Removal:
    staying = []
    for name, reason in leftovers.names_of_staying():
        staying.append(Staying(name=say(name, seat.viewer.language), reason=reason))
    return Removal(removed=sum(1 for thing in leftovers.going.values() if thing.name), staying=staying)


def preview(seat: Seat, arrival_id: str, options: TakingOut) -> Removal:
    """Returns what taking an adventure out would do now. Only the GM may ask."""
    snapshot = seat.require_gm().stored
    return _removal(seat, Leftovers(snapshot, find_arrival(snapshot, arrival_id), options.force))


def _ids_kept_for_undo(campaign: Campaign, arrival: Arrival, after: int) -> dict[int, set[str]]:
    """Returns which of an adventure's ids each undo would bring back into use, by the entry's revision."""
    own_ids = {*arrival.digests, *arrival.files}
    entries = campaign.entries.filter(in_force=True, revision__gt=after)
    ids_by_revision = {}
    for revision, before in entries.values_list("revision", "before").iterator():
        named_ids = own_ids.intersection(POSSIBLE_ID.findall("\n".join(formats.unpack(before).values())))
        if named_ids:
            ids_by_revision[revision] = named_ids
    return ids_by_revision


def _remove_pages(write: Write, leftovers: Leftovers) -> None:
    untouched_ids = []
    for key, thing in leftovers.going.items():
        if not isinstance(thing.content, Page):
            continue
        if thing.can_be_restored:
            thing.content.binned = timezone.now()
            thing.content.refresh_from_db(fields=["public_body"])
            saving.save_page(write.seat, thing.content, PageEdit(archived=True))
        else:
            untouched_ids.append(key)
    for start in range(0, len(untouched_ids), ROWS_AT_ONCE):
        Page.objects.filter(id__in=untouched_ids[start : start + ROWS_AT_ONCE]).only("id").delete()


def _remove_entries(write: Write, leftovers: Leftovers) -> None:
    unused_entries = leftovers.unused_entries()
    if not unused_entries:
        return
    changes, _removed = house_rules.stored_changes(write.seat.campaign)
    for section, entries in unused_entries.items():
        for key in entries:
            changes.get(section, {}).pop(key, None)
            changes.get("withheld", {}).get(section, {}).pop(key, None)
    # Unlike a change, this is not refused in a campaign that is full.
    house_rules.restore(write, changes, write.entry.revision)


def _remove_states(write: Write, leftovers: Leftovers) -> None:
    snapshot = write.snapshot
    going = leftovers.going
    states: dict[str, Any] = {leftovers.arrival.id: None}
    for key, thing in going.items():
        if isinstance(thing.content, Character) and thing.can_be_restored:
            states[key] = thing.content.but(archived=True, binned=timezone.now())
        elif not isinstance(thing.content, Page | Place | Leg):
            states[key] = None
            if isinstance(thing.content, Character):
                Note.objects.filter(character__key=key).delete()

    chart = chart_in(snapshot)
    places = tuple(place for place in chart.places if place.id not in going)
    legs = tuple(leg for leg in chart.legs if leg.id not in going)
    image = None if chart.image in leftovers.arrival.files and not places else chart.image
    if chart.id and (places, legs, image) != (chart.places, chart.legs, chart.image):
        states[chart.id] = chart.but(places=places, legs=legs, image=image)
    start = leftovers.arrival.setting_out
    if leftovers.resets_caravan and start and start.at in going:
        states[records.key_of(snapshot.campaign.id, "route")] = Caravan(charted=True)
    snapshot.load(states, object)
    write.save(states, dict.fromkeys(states, write.entry.revision))


def _delete_unused_files(campaign: Campaign, file_ids: set[str], sound_ids: list[str]) -> None:
    """Deletes those of these images that nothing shows, now or in the campaign's history, and these sounds."""
    campaign.refresh_from_db()
    for image_id in file_ids - storage_use.images_in_use(campaign) - storage_use.images_in_history(campaign):
        write_priority.give_way()
        campaign.images.filter(id=image_id).delete()
    for sound_id in file_ids.intersection(sound_ids):
        write_priority.give_way()
        with transaction.atomic():
            # Taking the lock has the GM's open pages list the sounds again.
            lock(campaign.id)
            campaign.sounds.filter(id=sound_id).delete()
    storage_use.measure(campaign)


def take_out(seat: Seat, arrival_id: str, options: TakingOut, retry: Retry | None = None) -> Removal:
    """Takes an adventure out, and returns what went and what stayed. It cannot be undone. Only the GM may."""
    campaign = seat.require_gm().campaign
    # A long log is slow to read, so all but its latest entries are read before the lock is taken.
    kept_for_undo: dict[int, set[str]] = {}
    for arrival in seat.stored.load([arrival_id], Arrival).values():
        kept_for_undo = _ids_kept_for_undo(campaign, arrival, after=seat.stored.records[arrival_id].stamp)
    file_ids: set[str] = set()
    sound_ids: list[str] = []

    def work(write: Write) -> Result:
        write.seat.require_gm()
        arrival = find_arrival(write.snapshot, arrival_id)
        leftovers = Leftovers(write.snapshot, arrival, options.force)
        file_ids.update(arrival.files)
        sound_ids.extend(leftovers.unused_sound_ids())
        kept_for_undo.update(_ids_kept_for_undo(campaign, arrival, after=campaign.revision))
        for revision, named_ids in kept_for_undo.items():
            if named_ids.isdisjoint(leftovers.going):
                file_ids.difference_update(named_ids)
            else:
                # Undoing this would bring back a state that names something which is gone.
                undo.close_entries(campaign.entries.filter(revision=revision))

        _remove_pages(write, leftovers)
        _remove_entries(write, leftovers)
        _remove_states(write, leftovers)
        deleted_ids = {key for key, thing in leftovers.going.items() if not thing.can_be_restored}
        carried_histories.forget(campaign, deleted_ids)
        write.close_to_undo()
        write.report([Event(code="adventure_taken_out", values={"title": arrival.title}, readers=GM_ONLY)])
        return _removal(write.seat, leftovers).model_dump()

    removal = Removal(**run_write(seat, work, retry).result)
    _delete_unused_files(campaign, file_ids, sound_ids)
    return removal
