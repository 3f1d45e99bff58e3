"""This app serves an encounter's board: its uploads, its picture under the fog, and its part of the table page."""
