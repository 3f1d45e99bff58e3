"""Armour that arrives on a sheet is put on only if nothing of its kind is worn already."""

from rules.characters import Row, Sheet
from rules.core.play import Play


def _is_shield(piece: Row) -> bool:
    return bool(getattr(piece, "shield", False))


def _worn_pieces(sheet: Sheet) -> list[Row]:
    pieces: list[Row] = list(getattr(sheet, "worn_armour", ()))
    return pieces


def carry_spares(play: Play, character: str, before: Sheet) -> None:
    """Takes off each piece that has arrived since `before`, if its owner wears another. A shield is a kind apart."""
    sheet = play[character].sheet
    earlier = {piece.id for piece in getattr(before, "armour", ())}
    worn = _worn_pieces(sheet)
    kinds_in_use = {_is_shield(piece) for piece in worn if piece.id in earlier}
    spares = [piece for piece in worn if piece.id not in earlier and _is_shield(piece) in kinds_in_use]
    if not spares:
        return

    pieces = []
    for piece in getattr(sheet, "armour", ()):
        pieces.append(piece.but(worn=False) if piece in spares else piece)
    owner = play.put(play[character].but(sheet=sheet.model_copy(update={"armour": tuple(pieces)})))
    for piece in spares:
        play.emit("spare_carried", character=owner, row=piece.name, only=owner.open_to)
