"""This package writes characters to files and reads them from files. docs/files.md describes the formats.

`exporting` and `importing` are what the views call. `detecting` tells a file's format, and picks the module for it.
"""
