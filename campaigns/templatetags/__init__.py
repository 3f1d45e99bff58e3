"""This package has the template tags and filters that the pages of a campaign use."""
