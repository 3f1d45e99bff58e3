"""These modules say what passing time does to a character: daylight, black blood, sleep and lasting effects."""
