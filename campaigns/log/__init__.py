"""This package presents the log as people read it: the latest entries, the whole history, and replays."""
