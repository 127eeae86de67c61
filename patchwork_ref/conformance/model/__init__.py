"""The values that a run is made of, and variants of the rules with what each step reads and writes."""
