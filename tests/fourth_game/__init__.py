"""A tiny fourth game, and the tests that play it. `tests/rules/test_fourth_game.py` runs them."""
