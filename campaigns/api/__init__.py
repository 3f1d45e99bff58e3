"""The REST API: its plumbing, and the routes of a campaign."""
