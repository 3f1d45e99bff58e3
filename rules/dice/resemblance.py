"""Tells what is meant as dice, whether or not it can be rolled here, from ordinary talk."""

import re

# The possessive spaces keep a long row of signs from being tried in every possible way.
ARITHMETIC = r"(?:[0-9)]|(?<=[0-9])\.(?=[0-9])|\{[^{}]+\}|\ *+[-+*/(]\ *+)*"
DICE = rf"""
    {ARITHMETIC}
    (?: d[0-9%] | d\([0-9({{] | d\{{
      | (?<=[0-9)}}])
        (?: d(?:[fx](?![a-z])|[kd][hl]|max|min|\.?$|\ *[-+*/<>=≤≥]+\ *[0-9({{](?![0-9]*d(?![0-9])))
          | a[0-9](?!b$) | wo?d(?![a-z]) | (?:[bru]|t[yz])(?:[0-9{{]|\([0-9({{])
        )
    )
"""
DICE_LIKE = re.compile(
    rf"""
      {DICE}
    | [./!](?:[a-z]+\ +)?{DICE}                                  # some other bot's command
    | [0-9]+\ +[0-9]*d[0-9]+(?![^-+*/<>=≤≥\ .kmd])               # 2 d6
    | c\(\ *[-+(]*[0-9{{] | c[0-9]+[+*/][0-9(]                   # C(10-4), but not the explosive C4
    | s?choice[0-9]*\ *[\[(【{{] | (?:schoice[0-9]*|choice[0-9]+)\ +[^\ ]
    | choice\ (?!.*(?-i:[a-z]{{2}}))                             # not "choice is yours"
    | \.(?:r[ac][bhpv]?|rh[abcpx]|r[bip]|s[ct]|dxh?)(?![a-z])    # SealDice's commands for other games
    | ccb?(?:\(?-?[0-9]\)?)?(?:<=|≤|\ +[0-9]+(?![^\ ]))          # Call of Cthulhu's checks
    | d?ddr\ +(?![a-z]) | dddr\ | rep(?:eat)?[0-9]+\ +[^\ ]
    """,
    re.IGNORECASE | re.VERBOSE,
)


def looks_like_dice(line: str) -> bool:
    """`line` is in plain characters."""
    return bool(DICE_LIKE.match(line))


def is_sum_to_work_out(line: str) -> bool:
    """Numbers with dashes, `2026/12/25` and `12/25` are more often a date or a telephone number."""
    line = line.replace(" ", "").removesuffix(".")
    if re.fullmatch(r"[0-9]+/[0-9]+/[0-9]+", line):
        return False
    if fraction := re.fullmatch(r"([0-9]+)/([0-9]+)", line):
        is_month = re.fullmatch(r"(?:19|20)[0-9]{2}/(?:0?[1-9]|1[0-2])", line) and len(fraction[2]) == 2
        return not is_month and not line.startswith("0") and int(fraction[1]) >= int(fraction[2])
    return bool(re.fullmatch(r"(?:[0-9+*/()]|(?<=[0-9)])[cfruCFRU]|\{[^{}]+\})+", line) and re.search(r".[+*/]", line))
