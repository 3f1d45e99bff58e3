"""The parts that a game is made of. `rules.core.game.Game` names one of each.

Each module has the questions that the shared code asks about one subject, with the answers for a game that has no
rules on it. A game subclasses a part and overrides only what it does differently. A part holds no state, because one
instance serves every campaign.
"""
