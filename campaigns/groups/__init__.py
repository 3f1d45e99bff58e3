"""Shows who is with whom while the party is split, and lets the GM arrange that."""
