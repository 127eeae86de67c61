"""Terminal text with styles. No markup is ever parsed, and only a style can reach the terminal as a code."""

import click

from patchwork_ref.render.safety import printable


class Text:
    """A style is a colour, `bold` or `dim`, or several of these, as in `bold red`."""

    def __init__(self, text: str = "", style: str = "") -> None:
        self._spans = [(printable(text), style)]

    @classmethod
    def assemble(cls, *parts: "str | tuple[str, str] | Text") -> "Text":
        whole = cls()
        for part in parts:
            text = Text(part) if isinstance(part, str) else Text(*part) if isinstance(part, tuple) else part
            whole._spans += text._spans
        return whole

    @property
    def plain(self) -> str:
        return "".join(text for text, _ in self._spans)

    @property
    def ansi(self) -> str:
        return "".join(_styled(text, style.split()) if style else text for text, style in self._spans)


def _styled(text: str, words: list[str]) -> str:
    colour = next((word for word in words if word not in ("bold", "dim")), None)
    return click.style(text, colour, bold="bold" in words or None, dim="dim" in words or None)
