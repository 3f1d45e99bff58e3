"""Prices, and the lines that begin an entry or one of its ranks."""

import re
from collections import Counter
from dataclasses import dataclass

from rules.games.infinity.paste.figures import has_only
from rules.games.infinity.paste.lines import Line
from rules.games.infinity.sheet.rows import TierRank
from rules.games.infinity.sheet.traits import RANKS, Rank
from rules.games.infinity.shop.state import TIER_RANKS

PLOTS = r"(?<![A-Za-z])[DCBAS]{1,5}"
NUMBER = r"(?:\d{1,3},\d{3}|\d{1,6})(?!\d|,\d{3})"
_IN_PLOTS = rf"{PLOTS}(?:级?支线(?:剧情)?)? *\+ *{NUMBER}|{PLOTS} ?\d{{3,5}}(?!\d)"
PRICE = rf"(?:{_IN_PLOTS})(?:奖励点数?|分|点)?(?: ?\+ ?\d{{1,3}} ?(?i:XP))?"
POINTS = rf"{NUMBER} ?(?:奖励点数?|分(?!钟))"
LOOSE_PRICE = re.compile(rf"{PRICE}|{PLOTS}级[ :]*{NUMBER}|\d{{1,3}} ?(?i:XP)|{NUMBER}(?![.\d])|{PLOTS}(?![A-Za-z])")
OTHER_PRICE = re.compile(r" ?(?:或者?|/) ?(\d{1,3}) ?(?i:XP)")

NAME = r"[^。;]{1,32}?"
WORDY = re.compile(r"花费|支付|价格|每个|每次|每项|需要|可以|购买|兑换|获得|升级|以下|则|为$|是$|[或和及]$")
RANKED = re.compile(r"[【\[(]?(?P<rank>AA|[DCBAS])(?:[】\])]? ?(?:级|阶)[】\])]?|(?= ?:|$))[ :\-—·]*(?P<rest>.*)")
PRICE_FIRST = re.compile(
    rf"[(【]?(?P<price>{PRICE}|{POINTS})[)】]?(?:{OTHER_PRICE.pattern})?"
    r"(?:$|[ :]+(?P<name>[^,。;]{1,32}?)[:。]?$|(?P<joined>[^,。;/+\d]{1,16})$|:)"
)
PRICE_LAST = re.compile(rf"(?P<name>{NAME})[ :/(【\-—,]*(?:价格[ :]*)?(?P<price>{PRICE}|{POINTS})(?P<rest>.*)")
AFTER_A_HEADING = re.compile(rf"(?:{OTHER_PRICE.pattern})?(?:[)】]|$| |\(|:|/{PRICE}|[。,])")
UPGRADE = re.compile(rf"升级 ?:(?:花费|价格)?[ :]*(?P<price>{PRICE})。?")
IN_BRACKETS = re.compile(rf"(?P<name>[^。,(]{{1,48}}?):?\((?:[^()]{{0,20}}[ ,])?(?P<price>{PRICE})[,)]")
LADDER = re.compile(rf"{PRICE}(?: ?/ ?{PRICE})+")
EACH = re.compile(rf"(?:每|各|以下|均为)[^,。\d]{{0,7}}?(?P<price>{PRICE})")


def price_in(text: str) -> str | None:
    """The price that a text begins with, written as the ledger reads it."""
    found = LOOSE_PRICE.match(text.strip(" (").upper())
    if found is None:
        return None
    parts = re.findall(r"\d+ ?(?i:XP)|[DCBAS]+|\d+", found[0].replace(",", ""))
    return "+".join(part.upper().replace(" ", "") for part in parts)


def ladder_in(text: str) -> list[str]:
    """`D+500/C+1000`: the prices of several ranks, which never fall."""
    prices = [str(price_in(each)) for each in re.findall(PRICE, text)]
    places = [RANKS.index(rank) for each in prices if (rank := rank_of(each))]
    if len(prices) < 2 or places != sorted(places):
        return []
    # Prices that are joined by "or", or by other words, are no ladder.
    if re.search(rf"或者? ?(?:{PRICE})|[^\x00-\x7f]{{3}}", text):
        return []
    return prices


def is_all_in(text: str, prices: str) -> bool:
    """Returns whether some prices hold every number and every side plot that a line's text gives."""
    if not has_only(text, *(int(digits) for digits in re.findall(r"\d+", prices))):
        return False
    written = "".join(re.findall(rf"{PLOTS}(?![A-Za-z])", text))
    return Counter(written) <= Counter(prices)


def rank_of(price: str | None) -> Rank | None:
    return next((rank for rank in reversed(RANKS) if rank in (price or "")), None)


@dataclass(frozen=True)
class Heading:
    name: str = ""
    rank: TierRank | None = None
    price: str | None = None
    other_price: str | None = None
    opens_rank: bool = False
    """It begins with its rank or price, as a tier of something larger does."""
    is_upgrade: bool = False

    @property
    def height(self) -> int:
        """Returns its place among the ranks of a tree. A price of two A plots stands above one of a single A."""
        if self.rank == "A" and (self.price or "").startswith("AA"):
            return TIER_RANKS.index("AA")
        return TIER_RANKS.index(self.rank or "D")


def tidy(name: str) -> str:
    """Without the marks around it, or a bracket that was left open where its price began."""
    name = re.sub(r"^名[称稱字][:：]|[(（][^)）]*$", "", name[:200]).strip(" \u3000:：︰/／-—·•*●■▇◆★☆,，")
    wrapped = re.fullmatch(r"[【\[『「]([^】\]』」]+)[】\]』」]", name)
    return (wrapped[1] if wrapped else name)[:80]


def _other_price(text: str) -> str | None:
    found = OTHER_PRICE.search(text[:60])
    return f"{found[1]}XP" if found else None


def _ranked(line: Line, found: re.Match[str]) -> Heading | None:
    rest = found["rest"]
    rank = next(rank for rank in TIER_RANKS if rank == found["rank"])
    price = re.search(rf"(?:价格[ :]*)?({PRICE}|{POINTS}|^\d{{2,6}}$)(?: ?[或/].*)?\)?", rest)
    title = line.part(found, "rest")
    if price:
        title = f"{title[: price.start()]} {title[price.end() :]}"
    if len(title) > 32 or re.search("[，。,]", title) or re.search("技能|每|均为", rest):
        return None
    written = price_in(price[1]) if price else None
    if written and not rank_of(written):
        written = f"{rank}+{written}"
    return Heading(tidy(title), rank, written, _other_price(rest), opens_rank=True)


def heading(line: Line) -> Heading | None:
    text = line.plain
    if line.meaning or not re.search("[DCBAS分点]", text[:64]):
        return None
    if found := UPGRADE.fullmatch(text):
        return Heading(line.raw[:2], price=price_in(found["price"]), is_upgrade=True)
    if (found := RANKED.fullmatch(text)) and (ranked := _ranked(line, found)):
        return ranked
    if found := PRICE_FIRST.match(text):
        price, name = price_in(found["price"]), line.part(found, "name") or line.part(found, "joined")
        return Heading(tidy(name), rank_of(price), price, _other_price(text), opens_rank=True)
    if (found := IN_BRACKETS.match(text)) and not WORDY.search(found["name"]) and len(text) < 4 * found.end():
        price = price_in(found["price"])
        return Heading(tidy(line.part(found, "name")), rank_of(price), price)
    found = PRICE_LAST.match(text[:200])
    if found is None or WORDY.search(found["name"]) or not AFTER_A_HEADING.match(found["rest"]):
        return None
    # A sentence can end in a price too. What goes on after one needs a short name, set apart from it.
    is_set_apart = found.end("name") < found.start("price")
    if len(found["rest"]) > 24 and (len(found["name"]) > 16 or "," in found["name"]):
        return None
    if (found["rest"].startswith(",") and not is_set_apart) or ("," in found["name"] and len(found["name"]) > 16):
        return None
    price = price_in(found["price"])
    return Heading(tidy(line.part(found, "name")), rank_of(price), price, _other_price(found["rest"]))


def price_of_each(line: Line) -> str | None:
    """`D级技能树：每个D+500` prices what is named below it."""
    found = EACH.findall(line.plain) if len(line.plain) < 80 and not line.meaning else []
    return price_in(found[0]) if len(found) == 1 else None


def is_name(line: Line) -> bool:
    """Whether it could stand alone above an entry."""
    text = line.plain.rstrip(":")
    return (
        0 < len(text) <= 40
        and not line.meaning
        and not re.search(r"[。;]|[一-鿿],.{8}|:.{12}|^[\"“「].*[\"”」]$", text)
    )
