"""These modules hold the rules of a fight: stances, actions, attacks, reactions and movement."""
