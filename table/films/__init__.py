"""This app holds the film that a team is in. In a game that has films, one is an adventure with its own missions."""
