"""Characters: their creation, sheets, notes and portraits."""
