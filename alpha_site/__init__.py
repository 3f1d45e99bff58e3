"""Settings, root URLs, the ASGI entry, the command line and the translations."""
