"""The game 無限恐怖 (Terror Infinity), which has pools of d10 and three kinds of wound.

Its rules are written out in docs/rules/infinity.md and docs/rules/lord-god.md. Start reading the code at `game.py`.
"""
