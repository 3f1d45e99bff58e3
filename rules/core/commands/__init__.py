"""The commands that every game has.

A command is one class. Its fields are its validation and its API schema, its class attributes say who may send it,
and its `run` method is what it does. Each module lists in `COMMANDS` those that clients may send.
"""
