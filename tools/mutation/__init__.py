"""Mutation testing of `game/`, with the conformance suite as the only judge."""
