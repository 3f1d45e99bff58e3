"""The Compare page and its API. The figures come from `rules.comparison`, and are worked out in a child process."""
