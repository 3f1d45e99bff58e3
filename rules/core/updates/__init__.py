"""This package offers the edit of an entry, in a library or in the catalogue, to those who hold a copy of it."""
