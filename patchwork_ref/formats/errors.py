"""The one error for input that cannot be read."""


class InputError(ValueError):
    """Input that cannot be read. The message names the file, the place and the cause."""


def excerpt(text: str, limit: int = 80) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"
