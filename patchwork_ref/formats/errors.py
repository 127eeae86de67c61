"""The one error for input that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Input that cannot be read. The message names the file, the place and the cause."""


@contextmanager
def within(place: str) -> Iterator[None]:
    """Puts the place before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def excerpt(text: str, limit: int = 80) -> str:
    """The start of someone else's text, on one line, so that no part of it can begin a line of ours."""
    start = text if len(text) <= limit else f"{text[:limit]}…"
    return start.replace("\n", "\\n")
