"""Users, guests, signing in and API tokens."""
