"""The rules of a fight: actions, movement, attacks, defence, powers and the forecast."""
