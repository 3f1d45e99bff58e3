"""What is stored and for how long: the bin, deleting for good, and the server's owner."""
