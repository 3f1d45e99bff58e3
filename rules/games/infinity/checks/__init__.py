"""Checks: how a pool of d10 is put together and rolled, and what its odds are."""
