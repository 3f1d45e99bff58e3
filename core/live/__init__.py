"""Keeps open pages up to date, with server-sent events.

A good order to read it in is the order in which a page meets it:

- `pages` declares a live page, whose regions `renderer` and `parts` draw.
- `handoff` turns a request into an open stream.
- `hub` holds the open streams, and hears of every write. `relay` brings it those of other processes.
- `feed` draws a new frame of each page.
- `listener` and `patches` send each stream what has changed since its last frame.
"""
