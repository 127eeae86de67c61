"""Which scripts to play. `stages.py` puts them in order."""
