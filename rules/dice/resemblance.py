"""Tells ordinary talk from what is meant as dice, whether or not those dice can be rolled here.

These functions expect a line whose full-width characters have already been made plain.
"""

import re

FLAGS = re.IGNORECASE | re.VERBOSE

# The possessive spaces keep a long row of signs from being tried in every possible way.
ARITHMETIC = r"(?:[0-9)]|(?<=[0-9])\.(?=[0-9])|\{[^{}]+\}|\ *+[-+*/(]\ *+)*"
DICE = rf"""
    {ARITHMETIC}
    (?: d[0-9%] | d\([0-9({{] | d\{{                               # d6, d(2+4)
      | (?<=[0-9)}}])                                              # the rest need a number before them
        (?: d[fx](?![a-z]) | d(?:[kd][hl]|max|min) | d\.?$         # 4dF, 5Dkh3, 2D
          | d\ *[-+*/<>=≤≥]+\ *[0-9({{](?![0-9]*d(?![0-9]))        # 2D+3, but not 2D/3D
          | a[0-9](?!b$) | wo?d(?![a-z])                           # 8a10, 8wd, but not the game 1A2B
          | (?:[bru]|t[yz])(?:[0-9{{]|\([0-9({{])                  # 8B10, 20TY6
        )
    )
"""
STARTS_AS_DICE = re.compile(
    rf"""
      [./!]?{DICE}
    | [0-9]+\ +[0-9]*d[0-9]+(?![^-+*/<>=≤≥\ .kmd])                 # 2 d6
    | [0-9]*\ *d\ +[0-9]+(?:$|\ *[-+]) | [0-9]+\ +a(?:8|9|10)$     # 2d 6, 8 a10
    | c\(\ *[-+(]*[0-9{{] | c[0-9]+[+*/][0-9(]                     # C(10-4), but not the explosive C4
    | s?choice[0-9]*\ *[\[(【{{] | (?:schoice[0-9]*|choice[0-9]+)\ +[^\ ]
    | choice\ (?!.*(?-i:[a-z]{{2}}))                               # not "choice is yours"
    | rep(?:eat)?[0-9]+\ +[^\ ]
    | (?-i:d{{1,3}}r)\ +[^a-z\ ] | dddr\                           # a secret roll of something, but not "DDR 4"
    """,
    FLAGS,
)
FOREIGN_COMMAND = re.compile(
    r"""
      \.(?:r[ac][bhpv]?|rh[abcpx]|rxh?|r[bip]|s[ct]|dxh?)(?![a-z])  # SealDice's commands for other games
    | ccb?(?:\(?-?[0-9]\)?)?(?:<=|≤|\ +[0-9]+(?![^\ ]))             # Call of Cthulhu's checks
    """,
    FLAGS,
)
COMMAND = re.compile(r"(?:[./!][a-z]+|\. +r[a-z]*|d{1,3}r) ", re.IGNORECASE)
DICE_IN_TEXT = re.compile(r"(?<![a-z0-9])[0-9]*d[0-9%]", re.IGNORECASE)

# This starts a sentence whose subject is some dice, as in "2d6是什麼意思". A roll's comment names an action instead.
TALK_ABOUT_DICE = re.compile(
    r"""
    [0-9]*d[0-9%]+ (?:[-+][0-9]+)?
    (?: \ *(?: 的 | 是(?!否|不是) | 跟(?![蹤踪隨随]) | 代表 | [還还]是 | 或是 | 或者 )
      | [和或也就都才嗎吗呢吧啊喔耶欸] | [應应][該该] | 好像 | 可以 | 比[較较] | 真的 | 根本 | 其[實实]
      | 不[夠够是太會会行好] | [夠够] | 太[低高少多小大強强弱痛難难扯] | 有[點点] | [會会]不[會会]
      | [^\ ]{0,6}(?: [什甚][麼么] | 怎[麼么] | 多少 | 啥 )
      | \ +(?: is | are | was | were | means | seems )(?![a-z])
    )
    """,
    FLAGS,
)

DATE = re.compile(r"[0-9]+/[0-9]+/[0-9]+|(?:19|20)[0-9]{2}/(?:0[1-9]|1[0-2])|0[0-9]+/[0-9]+")
FRACTION = re.compile(r"(?P<numerator>[0-9]+)/(?P<denominator>[0-9]+)")
# The letters say how a division is rounded. The minus sign is left out on purpose.
ONLY_ARITHMETIC = re.compile(r"(?:[0-9+*/()]|(?<=[0-9)])[cfruCFRU]|\{[^{}]+\})+")
OPERATOR_AFTER_START = re.compile(r".[+*/]")


def is_talk_about_dice(line: str) -> bool:
    """Tells whether the line is a sentence about dice, such as "2d6 is too low"."""
    return bool(TALK_ABOUT_DICE.match(line))


def mentions_dice(line: str) -> bool:
    """Tells whether dice such as `1d20` stand anywhere in the line."""
    return bool(DICE_IN_TEXT.search(line))


def is_foreign_command(line: str) -> bool:
    """Tells whether the line is a dice bot's command for a game that is not played here."""
    return bool(FOREIGN_COMMAND.match(line))


def looks_like_dice(line: str) -> bool:
    """Tells whether the line starts as a roll does, even if it is mistyped."""
    # "/w gm 1d20" and "ddr spot 1d100" were meant for a bot, and perhaps for nobody else.
    if COMMAND.match(line) and mentions_dice(line):
        return True
    return bool(STARTS_AS_DICE.match(line)) or is_foreign_command(line)


def is_sum_to_work_out(line: str) -> bool:
    """Tells whether a line without dice is arithmetic that the writer wants worked out.

    Numbers with dashes, `2026/12/25`, `3/4` and `50/50` are more often a telephone number, a date or a share.
    """
    line = line.replace(" ", "").removesuffix(".")
    if DATE.fullmatch(line):
        return False
    fraction = FRACTION.fullmatch(line)
    if fraction:
        return int(fraction["numerator"]) > int(fraction["denominator"])
    return bool(ONLY_ARITHMETIC.fullmatch(line) and OPERATOR_AFTER_START.search(line))
