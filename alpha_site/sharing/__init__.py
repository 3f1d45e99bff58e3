"""Puts the server on the internet through a tunnel program, for `serve --share`."""
