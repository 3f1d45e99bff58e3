"""These are the views for the pages and dialogs of characters. In their URLs, `key` is a character's id."""
