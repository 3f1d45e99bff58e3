"""How characters take wounds and conditions, and what follows from them."""
