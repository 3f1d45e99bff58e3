"""Brings an adventure into a campaign.

All that is slow is done first, in short transactions that give way to play. One write then adds everything, so
nobody sees half an adventure, and a failure leaves nothing behind.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial

from django.db import transaction
from django.utils import timezone
from pydantic import Field

from accounts.keys import new_id
from core.models import Record
from core.seats import Seat
from core.storage import house_rules, quotas, records
from core.storage.writes import Result, Retry, Write, earlier_receipt, run_write, stored_key
from rules.board.state import Board
from rules.core.base import Frozen, View
from rules.core.events import GM_ONLY, Event
from rules.errors import RuleError
from sheets.catalogue import editing as catalogue
from sheets.models import Note
from table.adventures import previews, sharing
from table.adventures.arrivals import Arrival, Digests, Part
from table.adventures.clashes import linkable_names
from table.adventures.new_pages import PAGES_AT_ONCE
from table.adventures.planning import Plan, check_room
from table.adventures.reading import Opened
from table.travel.queries import caravan_in, chart_in

Progress = Callable[[int], None]
"""This is told the percentage of the work that is done."""


def no_progress(percent: int) -> None:
    """Stands in for a `Progress` that nobody is watching."""


class Brought(View):
    """Says what an adventure has added."""

    id: str = Field(description="This is its id among the campaign's adventures.")
    campaign: str
    pages: int
    scenes: int
    encounters: int
    warnings: list[str] = Field(description="Each is a sentence about something that the GM should check.")


def _store_early(plan: Plan, progress: Progress) -> None:
    """Stores pages, pictures and sounds. A batch of pages takes about as long as one picture."""
    all_steps = len(plan.pages.rows) // PAGES_AT_ONCE + plan.media.picture_count + len(plan.media.sounds) + 2
    steps_done = 0

    def step_done() -> None:
        nonlocal steps_done
        steps_done += 1
        progress(100 * steps_done // all_steps)

    quotas.check(plan.seat.campaign, plan.pages.size)
    plan.pages.prepare(step_done)
    plan.media.store(step_done)


def _new_states(plan: Plan) -> dict[str, Frozen]:
    states = dict(plan.builder.states)
    for map_id, picture in plan.media.map_pictures.items():
        board = states[map_id]
        assert isinstance(board, Board)
        states[map_id] = board.but(picture=picture)
    for entry in plan.catalogue_entries:
        states[entry.id] = entry
    return states


def _arrival(plan: Plan, new_states: dict[str, Frozen]) -> Arrival:
    """Returns the record of all that the plan brings."""
    states = new_states | plan.seat.stored.load(plan.shared_catalogue_ids, Frozen)
    for place in plan.route.places:
        states[place.id] = place
    for leg in plan.route.legs:
        states[leg.id] = leg
    texts = defaultdict(list)
    for note in plan.builder.notes:
        texts[note.character_id].append(note.text)

    page_ids = [page.id for page in plan.pages.rows]
    digester = Digests([*page_ids, *states, *plan.media.stored_ids])
    digests = {page.id: digester.of_page(page) for page in plan.pages.rows}
    for key, state in states.items():
        digests[key] = digester.of_state(state, texts[key])
    return Arrival(
        id=new_id(),
        at=timezone.now(),
        title=plan.head.title,
        author=plan.head.author,
        summary=plan.head.summary,
        cover=plan.cover,
        digests=digests,
        files=tuple(plan.media.stored_ids),
        sound_names={sound.id: sound.name for sound in plan.media.sounds.values()},
        library=plan.merger.entries,
        ready_made=plan.ready_made_ids,
        their_places=plan.builder.absent_places(),
        open_on_route=tuple(plan.route.open_ids),
        open_in_catalogue=tuple(plan.open_catalogue_ids),
        setting_out=plan.route.setting_out if plan.route.places else None,
        waiting_films=tuple(plan.head.films),
        demo=plan.demo,
    )


class Delivery:
    """Holds a plan whose slow work is done, with the rows that its write will insert."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        states = _new_states(plan)
        self.arrival = _arrival(plan, states)
        self.was_added = False
        self.records = []
        for key, state in {**states, self.arrival.id: self.arrival}.items():
            record = Record(key=key, campaign=plan.seat.campaign)
            records.fill(record, state)
            self.records.append(record)

    def _check_still_fits(self, write: Write) -> None:
        """The GM may have added something, perhaps this same adventure, since the plan was made."""
        plan = self.plan
        check_room(write.snapshot, plan.adventure)
        rules_changed = write.seat.campaign.house_stamp != plan.seat.campaign.house_stamp
        if rules_changed or plan.names.clash_with(linkable_names(write.snapshot)):
            raise RuleError("changed_while_bringing")
        if plan.catalogue_entries:
            catalogue.check_room(write.seat, len(plan.catalogue_entries), 0)

    def _add_rules(self, write: Write) -> None:
        merger = self.plan.merger
        ruleset = write.snapshot.ruleset
        if merger.take_rules or merger.entries:
            ruleset = merger.on_arrival(ruleset)
        if ruleset != write.snapshot.ruleset:
            house_rules.save(write, ruleset, also_removed={})

    def _add_route(self, write: Write) -> None:
        route = self.plan.route
        if not route.places and not route.image:
            return
        chart = chart_in(write.snapshot)
        chart_id = chart.id or new_id()
        chart = chart.but(id=chart_id, places=(*chart.places, *route.places), legs=(*chart.legs, *route.legs))
        if previews.takes_route_picture(write.snapshot):
            chart = chart.but(image=route.image)
        states: dict[str, Frozen] = {chart_id: chart}
        caravan = caravan_in(write.snapshot)
        if not caravan.charted:
            states[records.key_of(write.seat.campaign.id, "route")] = caravan.but(charted=True)
        write.save(states, dict.fromkeys(states, write.entry.revision))

    def _add(self, write: Write) -> Result:
        plan = self.plan
        seat = write.seat.require_gm()
        self._check_still_fits(write)
        notes_size = sum(len(note.text.encode()) for note in plan.builder.notes)
        quotas.charge(seat.campaign, seat.user, plan.media.stored_bytes + plan.pages.size + notes_size)
        quotas.check(seat.campaign, sum(len(record.state) for record in self.records))
        self._add_rules(write)
        self._add_route(write)
        write.create(self.records)
        Note.objects.bulk_create(plan.builder.notes)
        plan.pages.add()
        # Pages are outside undo. Taking the adventure out is what undoes this write.
        write.close_to_undo()
        write.report([Event(code="adventure_brought", values={"title": plan.head.title}, readers=GM_ONLY)])
        brought = Brought(
            id=self.arrival.id,
            campaign=seat.campaign.id,
            pages=len(plan.pages.rows),
            scenes=len(plan.head.scenes),
            encounters=len(plan.head.encounters),
            warnings=previews.warnings_after(plan),
        )
        return brought.model_dump()

    def _share(self, part: Part, write: Write) -> None:
        if part in sharing.waiting_parts(write.snapshot, self.arrival):
            sharing.share_in(write, self.arrival, part)
            write.close_to_undo()
            write.report([])

    def _add_needed_entries(self, part: Part, write: Write) -> None:
        sharing.add_needed_entries(write, self.arrival, part)
        write.close_to_undo()

    def finish(self, retry: Retry | None = None) -> Brought:
        """Adds the adventure, and shares the parts that were chosen. A repeated request gets its first answer."""
        seat = self.plan.seat
        with transaction.atomic():
            brought = Brought(**run_write(seat, self._add, retry).result)
            if brought.id != self.arrival.id:
                return brought
            for part in previews.parts_of(self.plan):
                if part in self.plan.share:
                    if self.arrival.library and part in sharing.PARTS_THAT_NEED_ENTRIES:
                        run_write(seat, partial(self._add_needed_entries, part))
                    run_write(seat, partial(self._share, part))
        self.was_added = True
        return brought


@contextmanager
def delivering(plan: Plan, progress: Progress = no_progress) -> Iterator[Delivery]:
    """Does a plan's slow work. All of it is deleted again unless the block calls `finish`."""
    delivery = None
    try:
        _store_early(plan, progress)
        delivery = Delivery(plan)
        yield delivery
    finally:
        plan.pages.clean_up()
        if delivery is None or not delivery.was_added:
            plan.media.discard()


def earlier_answer(seat: Seat, retry: Retry | None) -> Brought | None:
    """Returns the answer that this same request has had already. Raises RuleError if its key was another's."""
    if retry is None:
        return None
    receipt = earlier_receipt(seat, retry)
    if receipt is None:
        return None
    return Brought(**receipt.result)


def amend_answer(seat: Seat, retry: Retry | None, brought: Brought) -> None:
    """Replaces the answer that this same request gets if it is sent again."""
    if retry:
        seat.campaign.entries.filter(key=stored_key(seat.user.id, retry.key)).update(result=brought.model_dump())


def bring(
    seat: Seat, opened: Opened, share: Collection[Part], retry: Retry | None, progress: Progress = no_progress
) -> Brought:
    """Brings an adventure into a running campaign. Only the GM may."""
    earlier = earlier_answer(seat.require_gm(), retry)
    if earlier:
        return earlier
    plan = Plan(seat, opened.adventure, share, warnings=opened.warnings)
    with delivering(plan, progress) as delivery:
        return delivery.finish(retry)


def add_adventure(plan: Plan) -> None:
    """Brings in an adventure that is in memory, such as one that ships with the program."""
    with delivering(plan) as delivery:
        delivery.finish()
