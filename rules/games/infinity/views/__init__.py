"""These modules build what one viewer is shown of 無限恐怖. No rule may depend on them."""
