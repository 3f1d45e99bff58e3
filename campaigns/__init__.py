"""A campaign: its members, log, journal, house rules, search, files and bin."""
