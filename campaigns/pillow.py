"""Gives Pillow's modules, which are loaded and set up on first use. They take 3 MB that an idle server can do without.

A module that names them in its annotations needs `from __future__ import annotations`, or it would load them at once.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from django.utils.functional import SimpleLazyObject

__all__ = ["MOST_MAP_PIXELS", "ImageCms", "ImageOps", "Pillow"]

MOST_MAP_PIXELS = 130_000_000
"""No picture of any kind may be larger than this."""


def _load_pillow() -> ModuleType:
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = MOST_MAP_PIXELS
    # Blocks of this size are mapped one by one, and so go back to the system. Smaller ones would stay with a thread.
    Image.core.set_block_size(64 * 2**20)  # type: ignore[attr-defined]
    return Image


if TYPE_CHECKING:
    from PIL import Image as Pillow
    from PIL import ImageCms, ImageOps
else:
    Pillow = SimpleLazyObject(_load_pillow)
    ImageCms = SimpleLazyObject(lambda: import_module("PIL.ImageCms"))
    ImageOps = SimpleLazyObject(lambda: import_module("PIL.ImageOps"))
