"""What is stored and for how long: the bin, deleting for good, a person's data, and the server's owner."""
