"""Moves, states, records, rulesets and the specification, to and from text."""
