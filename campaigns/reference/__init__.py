"""Shows the rules in the product, and writes `docs/rules` from the same source."""
