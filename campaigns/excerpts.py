"""Cuts out the part of a text that a search found."""

from rules.core.scripts import folded

EXCERPT_MARGIN = 40
"""An excerpt has this many characters on each side of the word that was found."""


def excerpt_round(text: str, word: str) -> str:
    """Returns the part of a text round the first place that has a folded word, or its beginning if none has."""
    start = max(0, folded(text).find(word) - EXCERPT_MARGIN)
    end = start + 2 * EXCERPT_MARGIN + len(word)
    excerpt = " ".join(text[start:end].split())
    if start > 0:
        excerpt = "…" + excerpt
    if end < len(text):
        excerpt += "…"
    return excerpt
