"""The engine's process, its messages and its ids; and our own side of the protocol."""
