"""Testing an engine: the suite, the exchange, and naming the rule that it breaks."""
