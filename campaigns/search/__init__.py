"""One search over all that a campaign holds."""
