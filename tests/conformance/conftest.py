import random

import pytest


@pytest.fixture(autouse=True)
def seeded():
    """Some faulty engines use chance."""
    random.seed(0)
