"""This app holds the scenes, the stage that shows one of them, and the notes that open beside the stage."""
