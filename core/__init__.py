"""What every feature stands on: storage and undo, live updates, and the handling of requests."""
