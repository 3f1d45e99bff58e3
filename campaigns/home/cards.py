"""Builds what the home page shows of a person's campaigns and characters.

Someone may have dozens of campaigns. Only those that were played last get full cards, and the rest are listed by name.
The states for all the cards are read together, so the number of queries does not grow with them.
"""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from campaigns import queries
from campaigns.covers import Cover, cover_of
from campaigns.home import activity
from campaigns.home.waiting import Waiting, seats_in_play, waiting_at
from campaigns.log import read_marks
from campaigns.membership.belongings import OwnCharacter, characters_at
from core.models import Role
from core.seats import Seat
from core.storage.kinds import collection_on
from core.storage.snapshot import Snapshot, collect_together, load_together, preload_together
from rules.board.placement import Placement
from rules.core.base import View
from rules.core.figures import Call
from rules.core.mentions import mentions
from rules.core.text import Name
from rules.tracker.state import Encounter
from rules.views.characters import CharacterSummary

MOST_CAMPAIGN_CARDS = 6
MOST_CHARACTER_CARDS = 12


class ListedCampaign(View):
    """This is a campaign as a short list shows it."""

    id: str
    name: str
    system: str
    role: str
    played: datetime = Field(description="This is when something last happened that every member may know of.")


class WaitingCheck(View):
    """This is a check that the GM has called for, with the names of the characters who have yet to answer it."""

    check: Name
    characters: tuple[str, ...]


class CampaignCard(ListedCampaign):
    """This is a campaign as a story in progress."""

    cover: Cover
    party: tuple[CharacterSummary, ...]
    last_line: activity.LastLine | None
    unread: int = Field(description="The caller has yet to read this many of other people's lines of talk.")
    calls: tuple[Call, ...] = Field(description="The table is waiting for the caller to do these, such as a turn.")
    checks: tuple[WaitingCheck, ...] = Field(description="A player gets their own, and the GM gets everyone's.")
    waiting_fights: tuple[str, ...] = Field(description="A GM gets the names of the fights that wait for their step.")
    needs_character: bool = Field(description="The caller is a player who has no character there yet.")

    @property
    def calls_the_viewer(self) -> bool:
        """Whether the table is waiting for the viewer. A GM's checks wait for the players instead."""
        if self.role == Role.GM:
            return bool(self.waiting_fights)
        return self.role == Role.PLAYER and bool(self.calls or self.checks)


class CharacterCard(View):
    """This is one of the caller's characters, with the place where it is kept."""

    character: CharacterSummary
    system: str
    campaign: str
    campaign_name: str | None = Field(description="This is null for a character in the caller's vault.")


class Home(View):
    """This is all that a person plays. Each list begins with what was played last."""

    waiting: tuple[Waiting, ...] = Field(description="These are from every campaign, whether it has a card or not.")
    campaigns: tuple[CampaignCard, ...]
    more_campaigns: tuple[ListedCampaign, ...] = Field(description="These were played too long ago to get cards.")
    archived_campaigns: tuple[ListedCampaign, ...]
    characters: tuple[CharacterCard, ...]
    more_characters: tuple[OwnCharacter, ...] = Field(description="These are all the characters that have no card.")


def _encounters_in_play(seat: Seat) -> list[Encounter]:
    """Returns the encounters that a card may look into."""
    current_id = queries.current_encounter_id(seat.snapshot, seat.viewer)
    encounters = seat.snapshot.collection("encounters")
    return [encounter for encounter in encounters if encounter.running or encounter.id == current_id]


def _map_ids(seat: Seat) -> set[str]:
    """Returns the ids of the maps that those encounters stand on, and of the quick maps of any that are open."""
    map_ids = {encounter.map for encounter in _encounters_in_play(seat) if encounter.map}
    return map_ids | {placement.board for placement in seat.snapshot.collection("placements")}


def _keys_in_play(seat: Seat) -> set[str]:
    """Returns the keys of the foes, boards and other records that are needed to tell whose turn it is."""
    snapshot = seat.snapshot
    map_ids = _map_ids(seat)
    keys = map_ids | set(mentions(tuple(snapshot.singles.values())))

    waiting_nearby = [encounter for encounter in snapshot.collection("encounters") if encounter.map in map_ids]
    for encounter in _encounters_in_play(seat) + waiting_nearby:
        keys.update(combatant.character for combatant in encounter.combatants)
    for map_id in map_ids:
        for state in snapshot.collection(collection_on(map_id)):
            if isinstance(state, Placement):
                keys.update(state.tokens)
    # A quick map keeps the token of someone who left before its fight began.
    for placement in snapshot.collection("placements"):
        keys.update(placement.tokens)
    return keys


def read_states(seats: Sequence[Seat]) -> None:
    """Reads all that the cards and the waits of these seats will ask their snapshots for."""
    preload_together([seat.stored for seat in seats])
    names_by_snapshot: dict[Snapshot, set[str]] = {}
    for seat in seats:
        names_by_snapshot[seat.snapshot] = {collection_on(map_id) for map_id in _map_ids(seat)}
    collect_together(names_by_snapshot)

    keys_by_snapshot: dict[Snapshot, set[str]] = {}
    for seat in seats:
        keys_by_snapshot[seat.snapshot] = _keys_in_play(seat)
    load_together(keys_by_snapshot)


def _listed(seat: Seat, played: dict[str, datetime]) -> ListedCampaign:
    campaign = seat.campaign
    return ListedCampaign(
        id=campaign.id, name=campaign.name, system=campaign.system, role=seat.role, played=played[campaign.id]
    )


def _waiting_checks(seat: Seat) -> tuple[WaitingCheck, ...]:
    checks = []
    for awaited in queries.awaited_checks(seat.snapshot, seat.viewer):
        names = tuple(prompt.name for prompt in awaited.waiting)
        checks.append(WaitingCheck(check=awaited.check, characters=names))
    return tuple(checks)


def _waiting_fights(seat: Seat) -> tuple[str, ...]:
    """Returns, for a GM, the names of the running fights in which no player has the next step."""
    if not seat.viewer.gm:
        return ()
    names = []
    for encounter in seat.snapshot.collection("encounters"):
        if not encounter.running:
            continue
        visible = queries.visible_encounter(seat.snapshot, encounter.id, seat.viewer)
        awaited_user = visible.play[visible.current.character].owner if visible.current else None
        if awaited_user in (None, seat.viewer.id):
            names.append(encounter.name)
    return tuple(names)


def _campaign_card(
    seat: Seat, listed: ListedCampaign, last_line: activity.LastLine | None, unread: int, picture_route: str
) -> CampaignCard:
    snapshot = seat.snapshot
    viewer = seat.viewer
    is_player = viewer.plays and not viewer.gm
    return CampaignCard(
        **dict(listed),
        cover=cover_of(snapshot, viewer, picture_route),
        party=tuple(queries.collection_summaries(snapshot, "party", viewer)),
        last_line=last_line,
        unread=unread,
        calls=tuple(queries.calls(snapshot, viewer)),
        checks=_waiting_checks(seat),
        waiting_fights=_waiting_fights(seat),
        needs_character=is_player and not queries.own_characters(snapshot, viewer),
    )


def _character_card(seat: Seat, character_id: str) -> CharacterCard | None:
    """Returns a character's card, or None if it is no longer the user's. It may have been archived a moment ago."""
    for character in queries.own_characters(seat.snapshot, seat.viewer):
        if character.id != character_id:
            continue
        campaign = seat.campaign
        return CharacterCard(
            character=queries.character_summaries(seat.snapshot, [character], seat.viewer)[0],
            system=campaign.system,
            campaign=campaign.id,
            campaign_name=None if campaign.vault_of_id else campaign.name,
        )
    return None


def _own_characters(seats: Sequence[Seat]) -> list[OwnCharacter]:
    """Returns the user's characters in the order of their seats."""
    place_by_campaign = {seat.campaign.id: place for place, seat in enumerate(seats)}
    return sorted(characters_at(seats), key=lambda character: place_by_campaign[character.campaign])


def home_of(all_seats: Sequence[Seat], picture_route: str = "picture") -> Home:
    """Returns the home of the user who has these seats. Campaigns in the bin are left out."""
    seats = [seat for seat in all_seats if not seat.campaign.binned]
    played = activity.last_played(seats)
    seats.sort(key=lambda seat: played[seat.campaign.id], reverse=True)
    seat_by_campaign = {seat.campaign.id: seat for seat in seats}
    archived_seats = [seat for seat in seats if seat.campaign.archived]
    open_seats = [seat for seat in seats if not seat.campaign.archived]
    # A vault is stored as a campaign that holds one user's own characters for one game.
    table_seats = [seat for seat in open_seats if not seat.campaign.vault_of_id]

    characters = _own_characters(open_seats + archived_seats)
    featured_characters = characters[:MOST_CHARACTER_CARDS]
    featured_seats = table_seats[:MOST_CAMPAIGN_CARDS]
    featured_ids = {seat.campaign.id for seat in featured_seats}
    featured_ids.update(character.campaign for character in featured_characters)
    busy_seats = seats_in_play(seats)
    featured_ids.update(seat.campaign.id for seat in busy_seats)
    read_states([seat_by_campaign[campaign_id] for campaign_id in featured_ids])

    last_lines = activity.last_lines(featured_seats)
    marks = read_marks.marks_at(featured_seats)
    campaign_cards = []
    for seat in featured_seats:
        unread = read_marks.unread_in(marks[seat.campaign.id]).count
        card = _campaign_card(seat, _listed(seat, played), last_lines.get(seat.campaign.id), unread, picture_route)
        campaign_cards.append(card)

    character_cards = []
    for character in featured_characters:
        character_card = _character_card(seat_by_campaign[character.campaign], character.id)
        if character_card:
            character_cards.append(character_card)

    return Home(
        waiting=tuple(waiting_at(busy_seats)),
        campaigns=tuple(campaign_cards),
        more_campaigns=tuple(_listed(seat, played) for seat in table_seats[MOST_CAMPAIGN_CARDS:]),
        archived_campaigns=tuple(_listed(seat, played) for seat in archived_seats),
        characters=tuple(character_cards),
        more_characters=tuple(characters[MOST_CHARACTER_CARDS:]),
    )
