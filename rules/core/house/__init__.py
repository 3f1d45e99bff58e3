"""What house rules must satisfy before they are saved. Those that are already stored are never checked again."""
