"""This package has the pages of a campaign as a whole. A feature, such as the journal, has its own `views`."""
