"""Lets Python read the fields of pydantic's models by its quick path, which saves a sixteenth of a command's time.

Python gives that path up for any class that has `__getattr__`, and a subclass cannot be rid of one. Pydantic needs its
own only for private attributes, and to read extra fields as attributes. A test checks that no model here has either.
"""

from pydantic import BaseModel


def switch_on() -> None:
    """Takes the method away in this process. A program that only imports `rules` keeps pydantic as it is."""
    if "__getattr__" in vars(BaseModel):
        delattr(BaseModel, "__getattr__")
