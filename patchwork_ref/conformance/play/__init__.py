"""Playing games against an engine, and the evidence that comes back."""
