"""From evidence to causes: fitting deviations, naming the rest, and shrinking."""
