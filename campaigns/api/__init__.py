"""This package has the API of a campaign as a whole. A feature, such as the journal, has its own `api`."""
