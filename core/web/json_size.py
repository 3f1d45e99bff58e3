"""Refuses uploaded JSON that holds too many values. A value can take three bytes in a file and a hundred in memory."""

from rules.errors import TooLargeError

VALUES_PER_CONTAINER = 6
"""A list or an object costs as much as this many values, because the parser makes room for its members in advance."""


def check_json_size(json_text: bytes, most_values: int, values_per_container: int = VALUES_PER_CONTAINER) -> None:
    """Raises TooLargeError if the text seems to hold more than `most_values` values.

    The number is estimated from the punctuation, without parsing anything. Punctuation inside strings counts too, so
    the estimate can be too high.
    """
    containers = json_text.count(b"[") + json_text.count(b"{")
    estimate = json_text.count(b",") + values_per_container * containers
    if estimate > most_values:
        raise TooLargeError("too_many_values", field="file", most=f"{most_values:,}")
