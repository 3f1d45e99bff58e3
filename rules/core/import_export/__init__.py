"""This package turns a character into labels and values, and back. Other tools and spreadsheets know that shape.

Each game lists its values as `slots`. `writing` fills them from a sheet, and `reading` makes a sheet from them.
"""
