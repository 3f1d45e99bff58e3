"""A stored formula, such as a weapon's damage, in the notations of other dice bots."""

import re

DICE = re.compile(r"([0-9]*)d([0-9]+)((?:m|[kd][hl][0-9]*|k[0-9]*)*)")
FILTER = re.compile(r"(m|[kd][hl]|k)([0-9]*)")


def _dropped(count: int, filters: str) -> tuple[int, int]:
    """Any chain of filters comes down to dropping so many of the lowest dice and so many of the highest."""
    lowest = highest = 0
    for kind, digits in FILTER.findall(filters):
        left = count - lowest - highest
        named = min(int(digits or 1), left)
        if kind == "m":
            lowest, highest = lowest + left // 2, highest + left // 2
        elif kind in ("k", "kh"):
            lowest += left - named
        elif kind == "kl":
            highest += left - named
        elif kind == "dl":
            lowest += named
        else:
            highest += named
    return lowest, highest


def _spelled_out(dice: re.Match[str]) -> str:
    """Other bots want every number written, and do not apply one filter to what another left."""
    count, sides = int(dice[1] or 1), int(dice[2])
    lowest, highest = _dropped(count, dice[3])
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


def _plain(formula: str) -> str:
    return DICE.sub(_spelled_out, formula.lower().replace(" ", ""))


def _start_of_product(text: str) -> int:
    """Where the product that ends this text begins."""
    depth = 0
    for position in range(len(text) - 1, -1, -1):
        depth += {")": 1, "(": -1}.get(text[position], 0)
        if depth < 0 or (depth == 0 and text[position] in "+-"):
            return position + 1
    return 0


def for_bcdice(formula: str) -> str:
    """Empty if dice are dropped from both ends, as for a median, which BCDice cannot do."""
    written = _plain(formula).upper()
    if "DH" in written:
        return ""
    return written if "D" in written else f"C({written})"


def for_hktrpg(formula: str) -> str:
    """Its `.rr` keeps fractions unless it is told to drop them."""
    written, *divisions = _plain(formula).split("/")
    for division in divisions:
        divisor, start = re.match("[0-9]*", division), _start_of_product(written)
        assert divisor, "the pattern matches any text"
        written = f"{written[:start]}floor({written[start:]}/{divisor[0]}){division[divisor.end() :]}"
    return f".rr {written}"
