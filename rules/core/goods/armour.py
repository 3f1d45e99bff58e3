"""Keeps a character from wearing two suits of armour, or two shields, when a new piece arrives on their sheet.

Not every game has armour or shields, so this module reads those fields with `getattr`.
"""

from rules.characters import Row, Sheet
from rules.core.play import Play


def _is_shield(piece: Row) -> bool:
    return bool(getattr(piece, "shield", False))


def _find_spares(sheet: Sheet, before: Sheet) -> list[Row]:
    """Returns the worn pieces that are new since `before`, and of whose kind an older piece is worn too.

    There are two kinds: shields, and all other armour.
    """
    old_ids = {piece.id for piece in getattr(before, "armour", ())}
    worn_old_pieces = []
    worn_new_pieces = []
    for piece in getattr(sheet, "worn_armour", ()):
        if piece.id in old_ids:
            worn_old_pieces.append(piece)
        else:
            worn_new_pieces.append(piece)
    kinds_already_worn = {_is_shield(piece) for piece in worn_old_pieces}
    return [piece for piece in worn_new_pieces if _is_shield(piece) in kinds_already_worn]


def carry_spares(play: Play, character: str, before: Sheet) -> None:
    """Takes off each piece of armour that is new since `before`, if the character already wears one of its kind.

    The piece stays on the sheet, and the log says that it is carried.
    """
    sheet = play[character].sheet
    spares = _find_spares(sheet, before)
    if not spares:
        return

    armour = []
    for piece in getattr(sheet, "armour", ()):
        if piece in spares:
            piece = piece.but(worn=False)
        armour.append(piece)
    sheet = sheet.model_copy(update={"armour": tuple(armour)})
    wearer = play.put(play[character].but(sheet=sheet))
    for piece in spares:
        play.emit("spare_carried", character=wearer, row=piece.name, only=wearer.open_to)
