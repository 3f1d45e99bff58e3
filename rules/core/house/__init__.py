"""The checks that house rules must pass before they are saved. Rules that are already stored are not checked again."""
