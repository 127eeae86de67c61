"""Text from users and engines stays text."""


def printable(text: str) -> str:
    """Escapes what a terminal would obey or XML would refuse. Line ends and tabs are kept."""
    return "".join(char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text)
