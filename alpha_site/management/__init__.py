"""Django looks in this package for the commands of the command line."""
