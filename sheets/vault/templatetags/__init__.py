"""These are the vault's template tags."""
