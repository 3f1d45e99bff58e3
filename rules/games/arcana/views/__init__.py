"""These modules build what one viewer is shown of Arcana. No rule may depend on them."""
