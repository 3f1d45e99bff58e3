"""How wounds, conditions and energy recover as time passes. `on_the_clock` puts the other modules together."""
