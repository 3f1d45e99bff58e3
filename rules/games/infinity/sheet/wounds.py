"""The arithmetic of the wound track.

Each point of a character's health is intact (P), or has a bashing (B), lethal (L) or aggravated (A) wound.
Every function here moves whole runs of points at once, so a million points take no longer than one.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from rules.core.base import half_width
from rules.errors import InvalidError

Wound = Literal["B", "L", "A"]
Point = Literal["P", Wound]
Conversion = tuple[Point, Point]
"""This is the kind that a point is now, and the kind that it becomes."""

LIGHTEST_FIRST: tuple[Wound, ...] = ("B", "L", "A")
WORST_FIRST: tuple[Wound, ...] = ("A", "L", "B")
POINTS: tuple[Point, ...] = ("P", *LIGHTEST_FIRST)
FAST_HEALING_PRICES: dict[Wound, int] = {"B": 1, "L": 1, "A": 4}
"""Mending one wound uses up this much of a fast healing rating."""


class Track(NamedTuple):
    """The numbers of intact, bashing, lethal and aggravated points.

    A track with no intact points also describes the damage of a blow.
    """

    P: int = 0
    B: int = 0
    L: int = 0
    A: int = 0

    def __str__(self) -> str:
        """Returns the track as the game writes it, such as `8P 3B 4L 5A`."""
        parts = [f"{self.of(kind)}{kind}" for kind in POINTS if self.of(kind)]
        return " ".join(parts) or "0"

    def of(self, kind: Point) -> int:
        """Returns the number of points of one kind."""
        return self[POINTS.index(kind)]

    @property
    def size(self) -> int:
        """The number of points of all kinds together."""
        return sum(self)

    def plus(self, kind: Point, amount: int) -> "Track":
        """Returns the track with `amount` more points of one kind."""
        return self._replace(**{kind: self.of(kind) + amount})

    def turn(self, amount: int, *conversions: Conversion) -> "Track":
        """Returns the track with up to `amount` points turned into another kind.

        Each conversion is used until it has no more points to work on, and then the next is used.
        """
        track = self
        for old_kind, new_kind in conversions:
            turned = min(amount, track.of(old_kind))
            track = track.plus(old_kind, -turned).plus(new_kind, turned)
            amount -= turned
        return track

    def without(self, amount: int, order: tuple[Point, ...]) -> "Track":
        """Returns the track with up to `amount` points removed, taken from the kinds in this order."""
        track = self
        for kind in order:
            removed = min(amount, track.of(kind))
            track = track.plus(kind, -removed)
            amount -= removed
        return track


def _damage_conversions(wound: Wound, lethal_overflow: Wound) -> tuple[Conversion, ...]:
    """Returns what one kind of damage does. It wounds the intact points, then worsens the B, and then the L."""
    worsened_bashing: dict[Wound, Wound] = {"B": "L", "L": lethal_overflow, "A": "A"}
    return ("P", wound), ("B", worsened_bashing[wound]), ("L", "A")


def hurt(track: Track, wound: Wound, amount: int, lethal_overflow: Wound = "A") -> Track:
    """Returns the track after it takes damage of one kind.

    `lethal_overflow` is what lethal damage makes of a B once no P is left. It is A in edition 2.29, and L in 2.31.
    """
    return track.turn(amount, *_damage_conversions(wound, lethal_overflow))


def room_for(track: Track, wound: Wound, lethal_overflow: Wound) -> int:
    """Returns how much damage of one kind would make the whole track A. Any more damage changes nothing."""
    room = 0
    for old_kind, new_kind in _damage_conversions(wound, lethal_overflow):
        points = track.of(old_kind)
        room += points
        track = track.turn(points, (old_kind, new_kind))
    return room


def resized(track: Track, maximum: int) -> Track:
    """Returns the track with a new length. New points arrive intact, and lost ones go in the order P, B, L, A."""
    if maximum >= track.size:
        return track.plus("P", maximum - track.size)
    return track.without(track.size - maximum, POINTS)


def worsened(track: Track) -> Track:
    """Returns the track after a round of dying, in which one B, or else one L, becomes an A."""
    return track.turn(1, ("B", "A"), ("L", "A"))


def fast_healed(track: Track, rating: int, order: tuple[Wound, ...] = WORST_FIRST) -> Track:
    """Returns the track after one source of fast healing has spent its rating for one round."""
    for wound in order:
        price = FAST_HEALING_PRICES[wound]
        mended = min(track.of(wound), rating // price)
        track = track.turn(mended, (wound, "P"))
        rating -= mended * price
    return track


def _mended_in_one_round(track: Track, ratings: Sequence[int], order: tuple[Wound, ...]) -> dict[Wound, int]:
    """Returns how many wounds of each kind all the sources mend in a round. A kind with none mended is left out."""
    healed = track
    for rating in ratings:
        healed = fast_healed(healed, rating, order)

    mended = {}
    for wound in order:
        if healed.of(wound) < track.of(wound):
            mended[wound] = track.of(wound) - healed.of(wound)
    return mended


def fast_healed_for(track: Track, ratings: Sequence[int], rounds: int, order: tuple[Wound, ...]) -> Track:
    """Returns the track after several sources of fast healing have worked for many rounds."""
    while rounds:
        mended = _mended_in_one_round(track, ratings, order)
        if not mended:
            break
        # Every round mends the same points until one kind of wound runs short, so those rounds are taken together.
        identical_rounds = rounds
        for wound, count in mended.items():
            identical_rounds = min(identical_rounds, track.of(wound) // count)
        for wound, count in mended.items():
            track = track.turn(count * identical_rounds, (wound, "P"))
        rounds -= identical_rounds
    return track


def _parse_counts(notation: str) -> dict[str, int]:
    """Returns the count of each kind of point that is written. Raises InvalidError if the text is not a track."""
    text = re.sub(r"[\s,+]", "", half_width(notation).upper())
    if text == "0":
        return {}
    if not re.fullmatch(r"([0-9]{1,7}[PBLA])+", text):
        raise InvalidError("bad_track", field="track")

    counts = {}
    for count, kind in re.findall(r"([0-9]+)([PBLA])", text):
        if kind in counts:
            raise InvalidError("bad_track", field="track")
        counts[kind] = int(count)
    return counts


def parse_track(notation: str, maximum: int) -> Track:
    """Returns the track that is written as `8P 3B 4L 5A` or `11B4L5A`. The intact points may be left out.

    Raises InvalidError if the text is not a track, or if its points do not fit the maximum.
    """
    counts = _parse_counts(notation)
    track = Track(**counts)
    is_too_long = track.size > maximum
    is_too_short = "P" in counts and track.size < maximum
    if is_too_long or is_too_short:
        raise InvalidError("track_size", field="track", given=track.size, most=maximum)
    return resized(track, maximum)
