"""This module loads Alpha's vocabulary."""

from rules.core.text import COMMON_WORDS

WORDS = COMMON_WORDS.extended("rules.games.alpha")
