"""This package puts the site together: settings, root URLs, the server, backups and the command line."""
