"""This app shows the route on the stage, plans journeys along it, and serves the markets of its places.

The route is stored as two states. The chart is the map: its places, and the legs of road between them. The caravan is
the party on that map: where it is, and what it travels in.
"""
