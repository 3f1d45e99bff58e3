"""Recognises the lines that begin an entry or one of its ranks."""

import re
from dataclasses import dataclass
from typing import cast

from rules.games.infinity.paste.lines import Line
from rules.games.infinity.paste.prices import (
    OTHER_PRICE,
    PLOT_PRICE,
    POINTS_PRICE,
    find_other_price,
    parse_price,
    rank_of,
)
from rules.games.infinity.sheet.rows import TierRank
from rules.games.infinity.shop.state import TIER_RANKS

# Every heading has one of these near its start: the `D` of `D+500`, or the `分` of `300分`.
SIGN_OF_A_HEADING = re.compile("[DCBAS分点]")
SIGN_SEARCH_LENGTH = 64

# An upgrade of the item above: `升级:花费C+1000`.
UPGRADE = re.compile(rf"升级 ?:(?:花费|价格)?[ :]*(?P<price>{PLOT_PRICE})。?")

# `D级:听潮者 D+600`, `【C】级 弄潮者` or `B:`.
RANK_FIRST = re.compile(
    r"""
    [【\[(]? (?P<rank>AA|[DCBAS])
    (?: [】\])]? [ ]? (?:级|阶) [】\])]?    # a word for "rank"
      | (?=[ ]?:|$)                         # or else a colon, or nothing more
    )
    [ :\-—·]*
    (?P<rest>.*)
    """,
    re.VERBOSE,
)
# The price in the rest of such a line: `价格:D+600`, `600分或6XP)`, or just `600`.
PRICE_AFTER_RANK = re.compile(
    rf"""
    (?:价格[ :]*)?
    (?P<price> {PLOT_PRICE} | {POINTS_PRICE} | ^\d{{2,6}}$ )
    (?:[ ]?[或/].*)?    # other prices
    \)?
    """,
    re.VERBOSE,
)
# The comma or full stop of `D级:这时,他能看见。`, in either width.
SENTENCE_PUNCTUATION = re.compile("[，。,]")
# `D级技能` and `D级:每个500分` introduce a list of skills, and begin no rank.
LIST_OF_SKILLS = re.compile("技能|每|均为")
LONGEST_RANK_TITLE = 32

PRICE_FIRST = re.compile(
    rf"""
    [(【]? (?P<price>{PLOT_PRICE}|{POINTS_PRICE}) [)】]?
    (?:{OTHER_PRICE})?
    (?: $                                          # `D+500`
      | [ :]+ (?P<name>[^,。;]{{1,32}}?) [:。]? $  # `D+500 灯芯`
      | (?P<joined_name>[^,。;/+\d]{{1,16}}) $     # `D+500灯芯`
      | :                                          # `D+500:` and a sentence
    )
    """,
    re.VERBOSE,
)
# `灯芯(D+500)` or `灯芯(法术,D+500)`.
PRICE_IN_BRACKETS = re.compile(
    rf"""
    (?P<name>[^。,(]{{1,48}}?) :?
    \(
    (?:[^()]{{0,20}}[ ,])?    # other words before the price
    (?P<price>{PLOT_PRICE})
    [,)]
    """,
    re.VERBOSE,
)
# A line that is this many times as long as its name and brackets is a paragraph.
PARAGRAPH_RATIO = 4

# `灯芯 D+500` or `灯芯:价格 300分`.
PRICE_LAST = re.compile(
    rf"""
    (?P<name>[^。;]{{1,32}}?)
    [ :/(【\-—,]*
    (?:价格[ :]*)?
    (?P<price>{PLOT_PRICE}|{POINTS_PRICE})
    (?P<rest>.*)
    """,
    re.VERBOSE,
)
# What may follow that price: nothing, a mark, `或5XP`, or the `/C+1000` of a ladder.
AFTER_THE_PRICE = re.compile(rf"(?:{OTHER_PRICE})?(?:[)】]|$| |\(|:|/{PLOT_PRICE}|[。,])")
# Words that make the text before a price a sentence, and no name: `你可以花费D+500`, `价格为D+500`.
SENTENCE_WORDS = re.compile(r"花费|支付|价格|每个|每次|每项|需要|可以|购买|兑换|获得|升级|以下|则|为$|是$|[或和及]$")
LONGEST_SHORT_NAME = 16
LONGEST_SHORT_REST = 24

# The label of `名稱：燈芯`, and a bracket that was left open where the price began, as in `燈芯（法術，`.
AROUND_A_NAME = re.compile(r"^名[称稱字][:：]|[(（][^)）]*$")
DECORATIONS = " \u3000:：︰/／-—·•*●■▇◆★☆,，"
# `【燈芯】`.
NAME_IN_BRACKETS = re.compile(r"[【\[『「](?P<name>[^】\]』」]+)[】\]』」]")
# What a name on a line of its own never has.
PROSE = re.compile(
    r"""
      [。;]                  # the end of a sentence
    | [一-鿿],.{8}           # a comma, and a whole clause after it
    | :.{12}                 # a colon, and a long value after it
    | ^["“「].*["”」]$       # a quotation
    """,
    re.VERBOSE,
)
LONGEST_LINE_OF_A_NAME = 40
LONGEST_NAME = 80
# Only so much of a line is searched for a name, and for a second price.
NAME_SEARCH_LENGTH = 200
OTHER_PRICE_SEARCH_LENGTH = 60


@dataclass(frozen=True)
class Heading:
    """What a line says about the entry or the rank that it begins."""

    name: str = ""
    rank: TierRank | None = None
    price: str | None = None
    other_price: str | None = None
    opens_rank: bool = False
    """The line begins with its rank or its price, as a tier of something larger does."""
    is_upgrade: bool = False

    @property
    def height(self) -> int:
        """Returns its place among the ranks of a tree. A price of two A plots stands above one of a single A."""
        if self.rank == "A" and self.price and self.price.startswith("AA"):
            return TIER_RANKS.index("AA")
        return TIER_RANKS.index(self.rank or "D")


def clean_name(typed: str) -> str:
    """Returns a name without the label, brackets and decorations around it."""
    name = AROUND_A_NAME.sub("", typed[:NAME_SEARCH_LENGTH]).strip(DECORATIONS)
    in_brackets = NAME_IN_BRACKETS.fullmatch(name)
    if in_brackets:
        name = in_brackets["name"]
    return name[:LONGEST_NAME]


def could_be_a_name(line: Line) -> bool:
    """Returns whether a line is short and plain enough to stand alone above an entry, as its name."""
    text = line.normalised.rstrip(":")
    if not text or len(text) > LONGEST_LINE_OF_A_NAME or line.meaning:
        return False
    return not PROSE.search(text)


def _other_price(text: str) -> str | None:
    return find_other_price(text[:OTHER_PRICE_SEARCH_LENGTH])


def _upgrade_heading(line: Line) -> Heading | None:
    match = UPGRADE.fullmatch(line.normalised)
    if match is None:
        return None
    # The tier is named by the word "upgrade", in the script that it was typed in.
    name = line.raw[: len("升级")]
    return Heading(name, price=parse_price(match["price"]), is_upgrade=True)


def _heading_with_rank_first(line: Line) -> Heading | None:
    match = RANK_FIRST.fullmatch(line.normalised)
    if match is None or LIST_OF_SKILLS.search(match["rest"]):
        return None
    rank = cast(TierRank, match["rank"])
    title = line.as_typed(match, "rest")

    price = None
    price_match = PRICE_AFTER_RANK.search(match["rest"])
    if price_match:
        price = parse_price(price_match["price"])
        title = f"{title[: price_match.start()]} {title[price_match.end() :]}"
    if len(title) > LONGEST_RANK_TITLE or SENTENCE_PUNCTUATION.search(title):
        return None

    # A rank that names only its points also costs a side plot of that rank.
    if price and not rank_of(price):
        price = f"{rank}+{price}"
    return Heading(clean_name(title), rank, price, _other_price(match["rest"]), opens_rank=True)


def _heading_with_price_first(line: Line) -> Heading | None:
    match = PRICE_FIRST.match(line.normalised)
    if match is None:
        return None
    name = line.as_typed(match, "name") or line.as_typed(match, "joined_name")
    price = parse_price(match["price"])
    return Heading(clean_name(name), rank_of(price), price, _other_price(line.normalised), opens_rank=True)


def _heading_with_price_in_brackets(line: Line) -> Heading | None:
    match = PRICE_IN_BRACKETS.match(line.normalised)
    if match is None or SENTENCE_WORDS.search(match["name"]):
        return None
    if len(line.normalised) >= PARAGRAPH_RATIO * match.end():
        return None
    price = parse_price(match["price"])
    return Heading(clean_name(line.as_typed(match, "name")), rank_of(price), price)


def _is_a_sentence_with_a_price(match: re.Match[str]) -> bool:
    """Returns whether a match of `PRICE_LAST` is prose that happens to mention a price."""
    name = match["name"]
    rest = match["rest"]
    if SENTENCE_WORDS.search(name) or not AFTER_THE_PRICE.match(rest):
        return True

    is_long_name = len(name) > LONGEST_SHORT_NAME
    has_comma = "," in name
    if is_long_name and has_comma:
        return True
    # A heading that goes on after its price needs a short name, which is set apart from the price.
    if len(rest) > LONGEST_SHORT_REST and (is_long_name or has_comma):
        return True
    is_set_apart = match.end("name") < match.start("price")
    return rest.startswith(",") and not is_set_apart


def _heading_with_price_last(line: Line) -> Heading | None:
    match = PRICE_LAST.match(line.normalised[:NAME_SEARCH_LENGTH])
    if match is None or _is_a_sentence_with_a_price(match):
        return None
    price = parse_price(match["price"])
    return Heading(clean_name(line.as_typed(match, "name")), rank_of(price), price, _other_price(match["rest"]))


def parse_heading(line: Line) -> Heading | None:
    """Returns what a line says as a heading, or None if it is not one. A line with a known label never is."""
    if line.meaning or not SIGN_OF_A_HEADING.search(line.normalised[:SIGN_SEARCH_LENGTH]):
        return None
    return (
        _upgrade_heading(line)
        or _heading_with_rank_first(line)
        or _heading_with_price_first(line)
        or _heading_with_price_in_brackets(line)
        or _heading_with_price_last(line)
    )
