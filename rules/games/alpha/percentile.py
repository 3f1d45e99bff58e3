"""Reads a d100 from the dice that people own."""

from collections.abc import Sequence

from rules.errors import InvalidError


def _from_two_d10(tens: int, units: int) -> int:
    """The tens die is marked 0 to 9, 1 to 10, or 00 to 90."""
    if not 0 <= units <= 10:
        raise InvalidError("impossible_face", field="faces", face=units, sides=10)
    if tens == 10 and units == 10:
        return 100
    if tens == 10 and units:
        raise InvalidError("unclear_tens", field="faces", units=units)
    if 0 <= tens <= 9:
        tens *= 10
    if tens not in range(0, 100, 10):
        raise InvalidError("impossible_face", field="faces", face=tens, sides=10)
    return tens + units % 10 or 100


def percentile_faces(typed: Sequence[int], count: int) -> list[int]:
    """The faces of `count` d100, each typed as one number or as two d10. 00 is 100."""
    if len(typed) == 2 * count:
        return [_from_two_d10(tens, units) for tens, units in zip(typed[::2], typed[1::2], strict=True)]
    return [face or 100 for face in typed]
