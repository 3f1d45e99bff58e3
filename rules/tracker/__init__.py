"""The turn order that the games with initiative have in common."""
