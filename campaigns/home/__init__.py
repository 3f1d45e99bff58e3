"""The home page shows a person's campaigns and characters, and starts new campaigns."""
