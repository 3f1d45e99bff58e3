"""Music and short sounds at the table: who hears what, and how it reaches them."""
