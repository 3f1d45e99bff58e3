"""These modules build what one viewer is shown of Alpha. No rule may depend on them."""
