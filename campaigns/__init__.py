"""This app holds a campaign and its features: members, the log, the journal, house rules, search and the bin."""
