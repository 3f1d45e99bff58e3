"""This package holds the tags and filters that every template has without loading them."""
