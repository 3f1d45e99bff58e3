"""These are the kinds of state that a fight stores. Each is a proxy of `Record`, so none has a table of its own."""

from typing import ClassVar

from core.models import Record
from core.storage.kinds import Kind, KindManager
from rules.core.base import Frozen
from rules.core.game import Game
from rules.core.parts.cards import CARDS
from rules.tracker import opening, state


def _encounter_type(game: Game) -> type[Frozen]:
    assert game.tracker
    return game.tracker.encounter_type


def _encounter_collection(encounter: state.Encounter) -> str:
    """Closed encounters are listed apart, so that they are not loaded with every request as the open ones are."""
    return "closed" if encounter.phase == "closed" else "encounters"


def _cards_type(game: Game) -> type[Frozen]:
    assert game.card_table
    return game.card_table.state_type


class Encounter(Record):
    """This record holds one encounter: who takes part, and how far their fight has come."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "encounter",
            state.Encounter,
            in_game=_encounter_type,
            collection=_encounter_collection,
            preloaded=("encounters",),
            path="encounters",
        )
    )

    class Meta:
        proxy = True


class Opening(Record):
    """This record holds an encounter as it was when its fight began. It is read only to set that fight up again."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "opening",
            opening.Opening,
            in_game=opening.opening_type,
            collection=lambda saved_opening: "openings",
            images=opening.Opening.images,
            rewound_with=lambda snapshot, saved_opening: [saved_opening.encounter.id],
        )
    )

    class Meta:
        proxy = True


class Cards(Record):
    """This record holds a campaign's card table, in a game that has one."""

    objects: ClassVar[KindManager] = KindManager(Kind(CARDS, Frozen, in_game=_cards_type, path="cards"))

    class Meta:
        proxy = True
