"""This package is Alpha's side of the Compare page."""
