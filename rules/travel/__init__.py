"""The route is the party's map of places and the legs between them, with journeys, supplies and markets.

It works in the same way in every game.
"""
