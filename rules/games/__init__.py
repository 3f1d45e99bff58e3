"""The games. Each is a package that `rules.registry` names, and none imports another."""
