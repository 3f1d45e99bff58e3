"""Writes a stored formula, such as a weapon's damage, in the notations of the dice bots BCDice and HKTRPG."""

import re

DICE = re.compile(r"(?P<count>[0-9]*)d(?P<sides>[0-9]+)(?P<filters>(?:m|[kd][hl][0-9]*|k[0-9]*)*)")
FILTER = re.compile(r"(m|[kd][hl]|k)([0-9]*)")


def for_bcdice(formula: str) -> str:
    """Returns the formula as a BCDice command.

    The result is empty if dice are dropped from both ends, as for a median, because BCDice cannot do that.
    """
    command = _simplify(formula).upper()
    if "DH" in command:
        return ""
    if "D" in command:
        return command
    # A sum without dice needs BCDice's calculator.
    return f"C({command})"


def for_hktrpg(formula: str) -> str:
    """Returns the formula as an HKTRPG command. That bot keeps fractions, so each division is put in `floor()`."""
    command, *after_slashes = _simplify(formula).split("/")
    for after_slash in after_slashes:
        rest = after_slash.lstrip("0123456789")
        divisor = after_slash.removesuffix(rest)
        start = _start_of_last_product(command)
        dividend = command[start:]
        command = f"{command[:start]}floor({dividend}/{divisor}){rest}"
    return f".rr {command}"


def _simplify(formula: str) -> str:
    """Returns the formula in lower case, without spaces, and with its dice as other bots want them."""
    return DICE.sub(_simplify_dice, formula.lower().replace(" ", ""))


def _simplify_dice(dice: re.Match[str]) -> str:
    """Rewrites one term of dice. Other bots want every number written, and cannot chain one filter after another."""
    count = int(dice["count"] or 1)
    sides = int(dice["sides"])
    lowest, highest = _count_dropped(count, dice["filters"])
    kept = count - lowest - highest
    if not kept:
        return "0"
    if lowest and highest:
        return f"{count}d{sides}dh{highest}dl{lowest}"
    if lowest:
        return f"{count}d{sides}kh{kept}"
    if highest:
        return f"{count}d{sides}kl{kept}"
    return f"{count}d{sides}"


def _count_dropped(count: int, filters: str) -> tuple[int, int]:
    """Returns how many of the lowest dice and how many of the highest a chain of filters, such as `kh3dl1`, drops."""
    lowest = 0
    highest = 0
    for kind, digits in FILTER.findall(filters):
        remaining = count - lowest - highest
        number = min(int(digits or 1), remaining)
        if kind == "m":  # The median drops equally from both ends.
            lowest += remaining // 2
            highest += remaining // 2
        elif kind in ("k", "kh"):
            lowest += remaining - number
        elif kind == "kl":
            highest += remaining - number
        elif kind == "dl":
            lowest += number
        else:
            highest += number
    return lowest, highest


def _start_of_last_product(text: str) -> int:
    """Returns where the product at the end of the text begins. In `1+2*(3+4)`, it begins at the 2."""
    depth = 0
    for position in reversed(range(len(text))):
        character = text[position]
        if character == ")":
            depth += 1
        elif character == "(":
            depth -= 1
        if depth < 0 or (depth == 0 and character in "+-"):
            return position + 1
    return 0
