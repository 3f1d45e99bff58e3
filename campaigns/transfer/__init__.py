"""A whole campaign as one file, and all of a person's data as another."""
