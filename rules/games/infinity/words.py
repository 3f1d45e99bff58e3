"""The game's terms and sentences in every language, read from its `words.toml` files."""

from rules.core.text import COMMON_WORDS

WORDS = (
    COMMON_WORDS.extended("rules.games.infinity")
    .extended("rules.games.infinity.chapters")
    .extended("rules.games.infinity.shop")
)
