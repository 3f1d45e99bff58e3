"""The route: places and legs, journeys with their supplies, and markets. They are the same in every game."""
