"""This package starts campaigns, and decides who belongs to each and in what role."""
