"""Playing an encounter out many times, to see how it tends to go."""
