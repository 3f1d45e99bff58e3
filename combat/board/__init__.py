"""An encounter's board: its files, its picture under the fog, and its part of the table page."""
