"""An encounter's optional board: cells, walls, sight and paths. All of it is our house rule."""
