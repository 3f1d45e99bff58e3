"""A forecast plays an encounter out many times, to show the GM how it tends to go.

`plan` copies the encounter into plain data, `skirmish` plays one fight, and `tally` counts the results.
"""
