"""The wound track's arithmetic. Each step moves whole runs of points, so a million costs no more than one."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from rules.core.base import half_width
from rules.errors import InvalidError

Wound = Literal["B", "L", "A"]
Point = Literal["P", Wound]
PRICE_OF_A = 4
LIGHTEST_FIRST: tuple[Wound, ...] = ("B", "L", "A")
WORST_FIRST: tuple[Wound, ...] = ("A", "L", "B")
POINTS: tuple[Point, ...] = ("P", *LIGHTEST_FIRST)


class Track(NamedTuple):
    """Intact, bashing, lethal and aggravated points. With no P, it is also the shape of some damage."""

    P: int = 0
    B: int = 0
    L: int = 0
    A: int = 0

    def __str__(self) -> str:
        return " ".join(f"{self.of(kind)}{kind}" for kind in POINTS if self.of(kind)) or "0"

    def of(self, kind: Point) -> int:
        return self[POINTS.index(kind)]

    @property
    def size(self) -> int:
        return sum(self)

    def plus(self, kind: Point, amount: int) -> "Track":
        return self._replace(**{kind: self.of(kind) + amount})

    def turn(self, amount: int, *moves: tuple[Point, Point]) -> "Track":
        """Changes up to `amount` points, using each move until it has no more to work on."""
        track = self
        for old, new in moves:
            turned = min(amount, track.of(old))
            track, amount = track.plus(old, -turned).plus(new, turned), amount - turned
        return track

    def without(self, amount: int, order: tuple[Point, ...]) -> "Track":
        track = self
        for kind in order:
            taken = min(amount, track.of(kind))
            track, amount = track.plus(kind, -taken), amount - taken
        return track


def _moves(wound: Wound, lethal_overflow: Wound) -> tuple[tuple[Point, Point], ...]:
    overflow: dict[Wound, Wound] = {"B": "L", "L": lethal_overflow, "A": "A"}
    return ("P", wound), ("B", overflow[wound]), ("L", "A")


def hurt(track: Track, wound: Wound, amount: int, lethal_overflow: Wound = "A") -> Track:
    """`lethal_overflow` is what lethal damage makes of a B once no P is left: A in edition 2.29, L in 2.31."""
    return track.turn(amount, *_moves(wound, lethal_overflow))


def room_for(track: Track, wound: Wound, lethal_overflow: Wound) -> int:
    """How much damage of one kind would make the whole track A. Any more changes nothing."""
    room = 0
    for old, new in _moves(wound, lethal_overflow):
        room += track.of(old)
        track = track.turn(track.of(old), (old, new))
    return room


def resized(track: Track, maximum: int) -> Track:
    """New points arrive intact; lost ones go in the order P, B, L, A."""
    return (
        track.plus("P", maximum - track.size) if maximum >= track.size else track.without(track.size - maximum, POINTS)
    )


def worsened(track: Track) -> Track:
    return track.turn(1, ("B", "A"), ("L", "A"))


def fast_healed(track: Track, rating: int, order: tuple[Wound, ...] = WORST_FIRST) -> Track:
    """One source's work for a round: 4 of its rating for an A, 1 for an L or a B."""
    for wound in order:
        price = PRICE_OF_A if wound == "A" else 1
        mended = min(track.of(wound), rating // price)
        track, rating = track.turn(mended, (wound, "P")), rating - mended * price
    return track


def fast_healed_for(track: Track, ratings: Sequence[int], rounds: int, order: tuple[Wound, ...]) -> Track:
    """Many rounds of several sources. Rounds that mend the same points are taken together."""
    while rounds:
        healed = track
        for rating in ratings:
            healed = fast_healed(healed, rating, order)
        mended = {wound: track.of(wound) - healed.of(wound) for wound in order if track.of(wound) > healed.of(wound)}
        if not mended:
            break
        alike = min(rounds, *(track.of(wound) // count for wound, count in mended.items()))
        for wound, count in mended.items():
            track = track.turn(count * alike, (wound, "P"))
        rounds -= alike
    return track


def read(notation: str, maximum: int) -> Track:
    """Reads `8P 3B 4L 5A` or `11B4L5A`. The intact points may be left out."""
    text = re.sub(r"[\s,+]", "", half_width(notation).upper())
    parts = re.findall(r"([0-9]{1,7})([PBLA])", text)
    counts = {kind: int(count) for count, kind in parts}
    if text != "0" and ("".join(map("".join, parts)) != text or len(counts) < len(parts) or not parts):
        raise InvalidError("bad_track", field="track")
    track = Track(**counts)
    if track.size > maximum or ("P" in counts and track.size != maximum):
        raise InvalidError("track_size", field="track", given=track.size, most=maximum)
    return resized(track, maximum)
