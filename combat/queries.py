"""These queries return an encounter or the card table, with what the viewer can do there."""

from typing import Any

from pydantic import Field, SerializeAsAny

from campaigns.queries import encounter_view
from core.storage.snapshot import Snapshot
from rules.characters import Viewer
from rules.core.base import View
from rules.errors import MissingError
from rules.tracker.order import tracker
from rules.views.encounters import EncounterView


class EncounterReply(EncounterView):
    """This is an encounter as the API returns it to one caller."""

    campaign: str
    panel: SerializeAsAny[View] = Field(
        description="The panel lists the actions that the caller may take, and the reactions that they are offered."
    )


def panel(snapshot: Snapshot, encounter_id: str, viewer: Viewer, character: str | None = None) -> View:
    """Returns the game's view of what a viewer can do in an encounter. The GM may ask about one `character`, by id."""
    play = snapshot.read_only_play(encounter_id, viewer)
    return tracker(play).display.panel(play, character)


def library_foes(snapshot: Snapshot) -> dict[str, Any]:
    """Returns the context from which the GM picks a ready-made foe: the `foes`, and the `gauges` of each."""
    game = snapshot.game
    ruleset = snapshot.ruleset
    gauges = {}
    for foe_id, foe in ruleset.foes.items():
        # A ready-made foe is only a sheet. It takes a character to work out gauges such as its health.
        sample = game.character_type(id=foe_id, name=foe_id, sheet=foe.sheet)
        gauges[foe_id] = game.sheet.gauges(sample, ruleset)
    return {"foes": ruleset.foes, "gauges": gauges}


def card_table(snapshot: Snapshot, viewer: Viewer) -> View:
    """Returns the card table as a viewer sees it. Raises MissingError in a game that has no cards."""
    table = snapshot.game.card_table
    if table is None:
        raise MissingError
    play = snapshot.at_the_cards(viewer)
    return table.show(play)


def encounter_reply(snapshot: Snapshot, encounter_id: str, viewer: Viewer) -> EncounterReply:
    """Returns an encounter as a viewer sees it, together with their panel."""
    view = encounter_view(snapshot, encounter_id, viewer)
    viewers_panel = panel(snapshot, encounter_id, viewer)
    return EncounterReply(**dict(view), campaign=snapshot.campaign.id, panel=viewers_panel)
