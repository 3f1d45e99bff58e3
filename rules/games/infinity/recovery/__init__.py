"""How wounds, conditions and energy recover as time passes."""
