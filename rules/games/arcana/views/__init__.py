"""What one viewer is shown of Arcana. No rule may depend on it."""
