"""Keeps open pages up to date over WebSockets, and the API's readers with server-sent events. Both are called streams.

A good order to read it in is the order in which a page meets it:

- `pages` declares a live page, whose regions `renderer` and `parts` draw.
- `handoff` turns a request into an open stream. `sockets` does so for a page, if `origins` allows it.
- `hub` holds the open streams, and hears of every write. `relay` brings it those of other processes.
- `feed` draws a new frame of each page.
- `listener` and `patches` send each stream what has changed since its last frame.
- `presence` tells pages who is here, and `looking` tells the rest of the server.
"""
