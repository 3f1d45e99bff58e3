"""An encounter or the card table, with what the viewer can do in it."""

from pydantic import Field, SerializeAsAny

from campaigns.queries import encounter_view
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.base import View
from rules.errors import MissingError
from rules.tracker.order import tracker
from rules.views.encounters import EncounterView


class EncounterReply(EncounterView):
    campaign: str
    panel: SerializeAsAny[View] = Field(description="The caller's legal actions and offered reactions.")


def panel(snapshot: Snapshot, key: str, viewer: Viewer, character: str | None = None) -> View:
    play = snapshot.read_only_play(key, viewer)
    return tracker(play).panel(play, character)


def card_table(snapshot: Snapshot, viewer: Viewer) -> View:
    if snapshot.game.card_table is None:
        raise MissingError
    return snapshot.game.card_table.show(snapshot.at_the_cards(viewer))


def encounter_reply(snapshot: Snapshot, key: str, viewer: Viewer) -> EncounterReply:
    view = encounter_view(snapshot, key, viewer)
    return EncounterReply(**dict(view), campaign=snapshot.campaign.id, panel=panel(snapshot, key, viewer))
