"""This package decides what is stored and for how long: it holds the bin, deletion and housekeeping."""
