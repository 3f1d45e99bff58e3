"""Each module here is one command of `alpha-table`."""
