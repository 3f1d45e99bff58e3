"""Tools for characters to grow with, where a game gives no rule: abilities, a campaign's own values, and a record."""
