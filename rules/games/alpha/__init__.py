"""Alpha: the median of 3d20, stances by foresight, then turns by initiative. See docs/rules/alpha.md."""
