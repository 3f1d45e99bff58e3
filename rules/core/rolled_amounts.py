"""A command may take dice in place of an amount. When it goes to several characters at once, all share one roll."""

from typing import Annotated

from pydantic import Field, PlainValidator, TypeAdapter

from rules.core.base import MILLION, Amount, Change
from rules.core.commands.chat_rolls import log_roll
from rules.core.events import narrowest, widest
from rules.core.play import Play
from rules.dice.notation import parse
from rules.dice.rolling import roll
from rules.errors import InvalidError

AMOUNTS: TypeAdapter[int] = TypeAdapter(Amount)
CHANGES: TypeAdapter[int] = TypeAdapter(Change)


def _is_dice(text: str) -> bool:
    """Returns whether a text is dice that give one number, and needs nobody's sheet."""
    try:
        notation = parse(text)
    except InvalidError:
        return False
    return notation.has_dice and notation.is_plain


def _read(value: object, numbers: TypeAdapter[int]) -> int | str:
    """Returns dice as they were typed. Anything else is read as a number, and so is refused as a number would be."""
    if isinstance(value, str) and _is_dice(value):
        return value
    return numbers.validate_python(value)


RolledAmount = Annotated[
    int | str,
    PlainValidator(lambda value: _read(value, AMOUNTS), json_schema_input_type=Amount | str),
    Field(description="This is a number from 0 up, or dice such as `2d6+1`."),
]
RolledChange = Annotated[
    int | str,
    PlainValidator(lambda value: _read(value, CHANGES), json_schema_input_type=Change | str),
    Field(description="This is a number, or dice such as `2d6+1`."),
]


def change_for(play: Play, character_id: str, amount: int | str, name: str = "amount") -> int:
    """Returns an amount as a number. Dice are rolled once in a play for each `name` of a field.

    The roll is logged for those who may read the sheet of anyone whom it is for.
    """
    if isinstance(amount, int):
        return amount
    readers = narrowest(play[character_id].open_to, play.known_to(character_id))
    key = (name, amount)
    if key not in play.shared_rolls:
        notation = parse(amount)
        result = roll(notation, play.dice)[0]
        if abs(result.total) > MILLION:
            raise InvalidError("bad_formula", field=name)
        play.shared_rolls[key] = (result.total, len(play.events))
        log_roll(play, None, readers, result, notation.formula, "")

    total, position = play.shared_rolls[key]
    event = play.events[position]
    play.events[position] = event.but(readers=widest(event.readers, readers))
    return total


def amount_for(play: Play, character_id: str, amount: int | str, name: str = "amount") -> int:
    """Returns an amount as `change_for` does, except that a roll below 0 counts as 0."""
    return max(0, change_for(play, character_id, amount, name))
