"""This package posts a campaign's public rolls and turns to a Discord webhook."""
