"""Gives a foe in the library its picture. The picture is part of the house rules, so it is undone as they are."""

from collections.abc import Callable
from typing import IO

from campaigns import drawings, images, pictures
from campaigns.models import Image
from core.seats import Seat
from core.storage import house_rules, quotas
from core.storage.writes import Receipt, Retry, Write, run_write
from rules.core.looks import CREATURE, usual_colour
from rules.core.ruleset import Foe, Ruleset, pick
from rules.errors import MissingError


def find_foe(seat: Seat, key: str) -> Foe:
    """Returns a foe of the library. The foes are the GM's secret, so anyone else gets `MissingError`."""
    if not seat.viewer.gm:
        raise MissingError
    return _foe_in(seat.snapshot.ruleset, key)


def _foe_in(ruleset: Ruleset, key: str) -> Foe:
    if key not in ruleset.foes:
        raise MissingError
    return ruleset.foes[key]


def face_address(campaign_id: str, key: str, foe: Foe) -> str:
    """Returns the address of the picture that the GM's library shows for a foe."""
    if foe.portrait:
        return pictures.address(campaign_id, foe.portrait)
    return drawings.address(foe.drawing or CREATURE, usual_colour(key))


def _change_foe(write: Write, key: str, change: Callable[[Foe], Foe]) -> None:
    # The sender's role may have changed while this waited for the lock.
    write.seat.require_gm()
    ruleset = write.snapshot.ruleset
    foes = {**ruleset.foes, key: change(_foe_in(ruleset, key))}
    house_rules.save(write, ruleset.but(foes=foes), also_removed={})


def set_picture(seat: Seat, key: str, upload: IO[bytes] | None, retry: Retry | None = None) -> Receipt:
    """Sets a foe's picture, or removes it if there is no upload. The old image is kept for undo."""
    find_foe(seat, key)

    # Shrinking is slow, so it is done before the write takes the campaign's lock.
    image = None
    if upload:
        image = Image(campaign=seat.campaign, webp=images.shrink(upload, images.PORTRAIT_SIDE))

    def work(write: Write) -> None:
        if image:
            quotas.charge(write.seat.campaign, seat.user, len(image.webp))
            image.save()
        image_id = image.id if image else None
        _change_foe(write, key, lambda foe: foe.but(portrait=image_id))

    return run_write(seat, work, retry)


def set_drawing(seat: Seat, key: str, drawing: str | None) -> None:
    """Chooses the drawing that a foe wears while it has no picture."""
    find_foe(seat, key)
    if drawing:
        pick(seat.campaign.game.drawings(with_foes=True), drawing, "drawing")

    def work(write: Write) -> None:
        _change_foe(write, key, lambda foe: foe.but(drawing=drawing))

    run_write(seat, work)
