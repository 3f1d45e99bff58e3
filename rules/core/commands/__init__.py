"""The commands that every game has. A command is its own schema, permission and behaviour."""
