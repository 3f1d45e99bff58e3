"""Reads prices.

The Lord God is paid in side plots, which have a rank from D up to S, and in reward points. `DD+1500` is two D plots
and 1,500 points. Some things cost experience (XP) as well, or instead.
"""

import re
from collections import Counter

from rules.games.infinity.paste.lines import Line
from rules.games.infinity.paste.numbers import has_no_other_numbers
from rules.games.infinity.sheet.traits import RANKS, Rank

# The patterns that are plain strings are pieces of longer ones. Each works inside a verbose pattern too.

# Side plots: `D`, `CC`.
PLOTS = r"(?<![A-Za-z])[DCBAS]{1,5}"
# `500`, `1,500`.
NUMBER = r"(?:\d{1,3},\d{3}|\d{1,6})(?!\d|,\d{3})"
# `46XP`, `5 xp`.
XP = r"\d{1,3}[ ]?(?i:XP)"
# A price that has side plots.
PLOT_PRICE = rf"""(?x:
    (?: {PLOTS} (?:级?支线(?:剧情)?)? [ ]*\+[ ]* {NUMBER}    # `D+500`, `D级支线剧情 + 500`
      | {PLOTS} [ ]? \d{{3,5}}(?!\d)                         # `A8000`
    )
    (?:奖励点数?|分|点)?                                     # a word for "points"
    (?:[ ]?\+[ ]?{XP})?                                      # `+5XP`
)"""
# A price in points alone: `300分`, `300奖励点`. `300分钟` is minutes.
POINTS_PRICE = rf"{NUMBER}[ ]?(?:奖励点数?|分(?!钟))"
# A second price that the buyer may choose instead: `或46XP`, `/46XP`.
OTHER_PRICE = r"[ ]?(?:或者?|/)[ ]?(?P<xp>\d{1,3})[ ]?(?i:XP)"

# Where a text is known to be a price, less is needed to recognise one.
ANY_PRICE = re.compile(
    rf"""
      {PLOT_PRICE}
    | {PLOTS}级[ :]*{NUMBER}    # `C级:1200`
    | {XP}
    | {NUMBER}(?![.\d])         # `300`
    | {PLOTS}(?![A-Za-z])       # `CC`
    """,
    re.VERBOSE,
)
# Each of the three parts of `C+1000+5XP`.
PRICE_PART = re.compile(r"\d+ ?(?i:XP)|[DCBAS]+|\d+")
# The `C` of `C+1000`, but not that of `Cat`.
WHOLE_PLOTS = re.compile(rf"{PLOTS}(?![A-Za-z])")
# The `1000` of `C+1000`.
POINTS = re.compile(r"\d+")
# A ladder gives the prices of several ranks on one line: `D+500/C+1000`.
LADDER = re.compile(rf"{PLOT_PRICE}(?: ?/ ?{PLOT_PRICE})+")
# Prices that are joined by "or", or by other words, are no ladder: `D+500或C+200`, `D+500,完整版C+1000`.
NOT_A_LADDER = re.compile(rf"或者? ?{PLOT_PRICE}|[^\x00-\x7f]{{3}}")
# One price for each of several things: `每个D+500`, `以下均为C+1000`.
SHARED_PRICE = re.compile(rf"(?:每|各|以下|均为)[^,。\d]{{0,7}}?(?P<price>{PLOT_PRICE})")
LONGEST_SHARED_PRICE_LINE = 79


def parse_price(text: str) -> str | None:
    """Returns the price that a text begins with, or None. It is written as the ledger reads it: `C+1200`."""
    match = ANY_PRICE.match(text.strip(" (").upper())
    if match is None:
        return None
    parts = PRICE_PART.findall(match[0].replace(",", ""))
    return "+".join(parts).replace(" ", "")


def find_other_price(text: str) -> str | None:
    """Returns the `46XP` of `A+5000或46XP`, or None if the text offers no second price."""
    match = re.search(OTHER_PRICE, text)
    if match is None:
        return None
    return f"{match['xp']}XP"


def rank_of(price: str | None) -> Rank | None:
    """Returns the rank of the highest side plot in a price, or None if it has no plots."""
    if price is None:
        return None
    for rank in reversed(RANKS):
        if rank in price:
            return rank
    return None


def parse_ladder(text: str) -> list[str]:
    """Returns the prices of a ladder such as `D+500/C+1000`, or an empty list if the text is no ladder.

    A ladder has at least two prices, and their ranks never fall.
    """
    prices = []
    heights = []
    for written in re.findall(PLOT_PRICE, text):
        price = parse_price(written)
        rank = rank_of(price)
        if price and rank:
            prices.append(price)
            heights.append(RANKS.index(rank))
    if len(prices) < 2 or heights != sorted(heights) or NOT_A_LADDER.search(text):
        return []
    return prices


def find_shared_price(line: Line) -> str | None:
    """Returns the price that a line such as `D级技能树:每个D+500` sets for each thing below it, or None."""
    if line.meaning or len(line.normalised) > LONGEST_SHARED_PRICE_LINE:
        return None
    prices = SHARED_PRICE.findall(line.normalised)
    if len(prices) != 1:
        return None
    return parse_price(prices[0])


def is_fully_read(text: str, prices_read: str) -> bool:
    """Returns whether the prices that were read hold every number and every side plot that the text gives."""
    numbers_read = [int(digits) for digits in POINTS.findall(prices_read)]
    if not has_no_other_numbers(text, *numbers_read):
        return False
    plots_written = "".join(WHOLE_PLOTS.findall(text))
    return Counter(plots_written) <= Counter(prices_read)
