"""Runs the engine's own code on unknowns, to prove that the Z3 model is the engine."""
