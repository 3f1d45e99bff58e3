"""This package holds the rules for scenes, the stage that shows one, and rollable tables. Every game shares them."""
