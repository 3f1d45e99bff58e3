"""An encounter or the card table, with what the viewer can do in it."""

from pydantic import Field, SerializeAsAny

from campaigns.shown import encounter_view
from campaigns.storage.snapshot import Snapshot
from rules.base import View
from rules.characters import Viewer
from rules.errors import MissingError
from rules.shown.encounters import EncounterView
from rules.tracker.order import tracker


class EncounterReply(EncounterView):
    campaign: str
    panel: SerializeAsAny[View] = Field(description="The caller's legal actions and offered reactions.")


def panel(snapshot: Snapshot, key: str, viewer: Viewer, character: str | None = None) -> View:
    play = snapshot.onlooker(key, viewer)
    return tracker(play).panel(play, character)


def card_table(snapshot: Snapshot, viewer: Viewer) -> View:
    if snapshot.game.card_table is None:
        raise MissingError
    return snapshot.game.card_table.show(snapshot.at_the_cards(viewer))


def encounter_reply(snapshot: Snapshot, key: str, viewer: Viewer) -> EncounterReply:
    view = encounter_view(snapshot, key, viewer)
    return EncounterReply(**dict(view), campaign=snapshot.campaign.id, panel=panel(snapshot, key, viewer))
