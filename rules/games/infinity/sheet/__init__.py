"""A character as it is stored, and the traits, effects and wounds that it is made of."""
