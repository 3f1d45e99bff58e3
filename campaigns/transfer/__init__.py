"""This package exports and imports a whole campaign as one file, and packs all of a person's data as another."""
