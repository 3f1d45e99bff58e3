"""What the players have seen, and what is taken back from them."""
