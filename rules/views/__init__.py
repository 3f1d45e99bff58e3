"""Builds what one viewer is shown of the states that all games share. No rule may depend on this package."""
