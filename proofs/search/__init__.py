"""Searches for games and for certificates. Nothing here is trusted: the engine or Z3 checks all that it finds."""
