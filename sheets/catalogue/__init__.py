"""This app holds what a campaign's characters can buy, in a game that has a catalogue.

One thing for sale is an entry. In URLs, stored records, templates and the codes of events, an entry is called a ware.
"""
