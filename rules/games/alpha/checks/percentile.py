"""This module reads a d100 from the real dice that people own, which are usually two d10."""

from collections.abc import Sequence

from rules.errors import InvalidError


def _from_two_d10(tens_face: int, units_face: int) -> int:
    """Returns the d100 that two d10 show. Raises InvalidError if a face is impossible, or could be read in two ways.

    The tens die may be marked 0 to 9, 1 to 10, or 00 to 90. On the units die, a 10 counts as 0.
    """
    if not 0 <= units_face <= 10:
        raise InvalidError("impossible_face", field="faces", face=units_face, sides=10)
    if tens_face == 10 and units_face == 10:
        return 100
    if tens_face == 10 and units_face != 0:
        # "10 5" is 15 on a die marked 00 to 90, and 05 on a die marked 1 to 10.
        raise InvalidError("unclear_tens", field="faces", units=units_face)

    if 0 <= tens_face <= 9:
        tens = tens_face * 10
    elif tens_face in range(10, 100, 10):
        tens = tens_face
    else:
        raise InvalidError("impossible_face", field="faces", face=tens_face, sides=10)
    return _with_00_as_100(tens + units_face % 10)


def _with_00_as_100(face: int) -> int:
    return 100 if face == 0 else face


def percentile_faces(typed_faces: Sequence[int], count: int) -> list[int]:
    """Returns the faces of `count` d100. They were typed as one number each, or as two d10 each with the tens first."""
    if len(typed_faces) != 2 * count:
        return [_with_00_as_100(face) for face in typed_faces]
    tens_faces = typed_faces[::2]
    units_faces = typed_faces[1::2]
    return [_from_two_d10(tens, units) for tens, units in zip(tens_faces, units_faces, strict=True)]
