"""This package reads dice notation, rolls it, and works out exact odds.

`notation.parse` turns a line such as `2d6+3` into a tree, and `rolling.roll` rolls that tree with a `source.Dice`.
"""
