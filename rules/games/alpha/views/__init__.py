"""What one viewer is shown of Alpha. No rule may depend on it."""
