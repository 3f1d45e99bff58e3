"""This package searches a campaign's pages, characters and log all at once."""
