"""Which games to play: shipped, generated and steered."""
