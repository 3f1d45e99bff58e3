"""A character as labels and values, which is the shape that other tools and spreadsheets know."""
