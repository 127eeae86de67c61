"""Faulty engines, to measure the suite. The runner knows nothing of them."""
