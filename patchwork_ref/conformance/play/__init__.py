"""Sends scripts to an engine, and records traces."""
