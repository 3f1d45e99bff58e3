"""This package holds the rules of Alpha, which docs/rules/alpha.md describes.

A check rolls three d20 and counts the middle one. In each round of a fight, everyone declares a stance in order of
foresight, and then takes a turn in order of initiative.
"""
