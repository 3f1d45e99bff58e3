"""Reads catalogue entries and stat blocks from text that a player has pasted.

There are two ways in: `entries.read` for the catalogue, and `stat_blocks.read` for foes.

A paste may be in Traditional or Simplified Chinese, with full-width or half-width punctuation. Each line therefore has
a normalised copy, in Simplified and half width. The patterns in this package, and their examples, are written for that
copy. Names and texts are always taken from the line as it was typed.
"""
