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


def _cards_type(game: Game) -> type[Frozen]:
    assert game.card_table
    return game.card_table.state_type


class Encounter(Record):
    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "encounter",
            state.Encounter,
            in_game=_encounter_type,
            collection=lambda encounter: "closed" if encounter.phase == "closed" else "encounters",
            preloaded=("encounters",),
            path="encounters",
        )
    )

    class Meta:
        proxy = True


class Opening(Record):
    """An encounter as it was when its fight began. Only `reuse` reads these."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "opening",
            opening.Opening,
            in_game=opening.opening_type,
            collection=lambda kept: "openings",
            images=opening.Opening.images,
            fight=lambda kept: kept.encounter.id,
        )
    )

    class Meta:
        proxy = True


class Cards(Record):
    """The card table, in a game that has one."""

    objects: ClassVar[KindManager] = KindManager(Kind(CARDS, Frozen, in_game=_cards_type, path="cards"))

    class Meta:
        proxy = True
