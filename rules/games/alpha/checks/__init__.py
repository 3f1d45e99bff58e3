"""These modules prepare checks, roll them, and work out their odds."""
