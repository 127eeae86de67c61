"""Streams the values of a JSON file: one value, an array of them, or JSON Lines."""

import json
import re
from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TextIO, TypeVar

import msgspec

from patchwork_ref.formats.errors import InputError, excerpt
from patchwork_ref.formats.files import MAX_DOCUMENT

T = TypeVar("T")

MAX_NESTING = 32
FORMAT = 1

_CHUNK = 1 << 16
# A byte-order mark turns up mid-file when files are joined.
_BLANKS = re.compile("[\\s\ufeff\x1a]*")
_TOO_DEEP = f"it nests deeper than the limit of {MAX_NESTING} levels"
_LONGEST_BARE = 20_000


@dataclass(frozen=True)
class Item:
    """A value and the line where it starts, or why none could be read there."""

    line: int
    value: object = None
    problem: str | None = None


def whole_number(text: str) -> int | float:
    """JSON has one kind of number, so 5.0 is 5."""
    number = float(text)
    return int(number) if number.is_integer() else number


def convert(value: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(excerpt(str(error), 200)) from None


def check_format(document: dict[str, object]) -> None:
    """Runs before any other check, since a later format may differ in every field."""
    version = document.get("format", FORMAT)
    if type(version) is int and version != FORMAT:
        advice = "; upgrade patchwork-ref" if version > FORMAT else ""
        raise InputError(f"it has format {version}, and this version reads format {FORMAT}{advice}")


def only_object(stream: TextIO, unique_keys: Collection[str]) -> dict[str, object]:
    items = list(islice(JsonStream(stream, unique_keys), 2))
    for item in items:
        if item.problem:
            raise InputError(f"line {item.line}: {item.problem}")
    if len(items) != 1 or not isinstance(items[0].value, dict):
        raise InputError("the file must hold one JSON object")
    return items[0].value


def _too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True


class JsonStream:
    """Holds about one value in memory, and goes on at the next line after a bad one.

    `limit` is the most characters in a value. Text that matches `bare` reads as a string, with no quotes.
    """

    def __init__(
        self,
        stream: TextIO,
        unique_keys: Collection[str],
        limit: int = MAX_DOCUMENT,
        bare: re.Pattern[str] | None = None,
    ) -> None:
        self._limit, self._bare = limit, bare
        self._too_long = f"it is over the limit of {limit:,} characters"
        self._stream = stream
        self._unique_keys = unique_keys
        self._text = ""
        self._at = 0
        self._line = 1
        self._decoder = json.JSONDecoder(parse_float=whole_number, object_pairs_hook=self._object)

    def __iter__(self) -> Iterator[Item]:
        while mark := self._peek():
            if mark == "[":
                if not (yield from self._array()):
                    return
                continue
            item = (mark != "{" and self._unquoted()) or self._value()
            yield item
            if item.problem in (self._too_long, _TOO_DEEP):
                return
            if item.problem:
                self._skip_to_next_record()

    def _array(self) -> Generator[Item, None, bool]:
        self._consume(self._at + 1)
        while self._peek() != "]":
            item = self._value()
            yield item
            if item.problem:
                return False
            mark = self._peek()
            if mark == ",":
                self._consume(self._at + 1)
            elif mark != "]":
                yield Item(self._line, problem="expected ',' or ']'" if mark else "the array is cut off")
                return False
        self._consume(self._at + 1)
        return True

    def _unquoted(self) -> Item | None:
        while len(self._text) - self._at < _LONGEST_BARE and self._read_more():
            pass
        if not (match := self._bare and self._bare.match(self._text, self._at)):
            return None
        self._consume(match.end())
        return Item(self._line, match[0])

    def _value(self) -> Item:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # No token spans lines, so a fault with a line end after it is not for want of text.
                if self._text.find("\n", error.pos) < 0:
                    if len(self._text) - self._at > self._limit:
                        return Item(self._line, problem=self._too_long)
                    if self._read_more():
                        continue
                return Item(self._line, problem=self._describe(error))
            except RecursionError:
                return Item(self._line, problem=_TOO_DEEP)
            except InputError as error:
                return Item(self._line, problem=str(error))
            except ValueError:
                return Item(self._line, problem="it holds a number too long to read")
            if end - self._at > self._limit:
                return Item(self._line, problem=self._too_long)
            if _too_deep(value):
                return Item(self._line, problem=_TOO_DEEP)
            item = Item(self._line, value)
            self._consume(end)
            return item

    def _describe(self, error: json.JSONDecodeError) -> str:
        read = error.doc[self._at : error.pos]
        rest = error.doc[error.pos : error.pos + 20].partition("\n")[0]
        if error.msg.startswith("Unterminated") or (read and not rest) or "\n{" in read + rest[:1]:
            return "the JSON is cut off"
        line = self._line + read.count("\n")
        return f"bad JSON at line {line}, column {error.colno}: {error.msg.removesuffix(' at')}, at {rest!r}"

    def _object(self, pairs: list[tuple[str, object]]) -> dict[str, object]:
        result = dict(pairs)
        if len(result) < len(pairs):
            for key, value in pairs:
                if key in self._unique_keys and result[key] != value:
                    raise InputError(f"the key {key!r} is there twice, with different values")
        return result

    def _read_more(self) -> bool:
        chunk = self._stream.read(max(_CHUNK, len(self._text) - self._at))
        if chunk:
            # Keep the start of the line for column numbers, unless the whole file is one line.
            keep = max(self._text.rfind("\n", 0, self._at) + 1, self._at - _CHUNK)
            self._text, self._at = self._text[keep:] + chunk, self._at - keep
        return bool(chunk)

    def _consume(self, end: int) -> None:
        self._line += self._text.count("\n", self._at, end)
        self._at = end

    def _peek(self) -> str:
        while True:
            blanks = _BLANKS.match(self._text, self._at)
            self._consume(blanks.end() if blanks else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _skip_to_next_record(self) -> None:
        while (found := self._text.find("\n{", self._at)) < 0:
            self._consume(max(self._at, len(self._text) - 1))
            if not self._read_more():
                self._consume(len(self._text))
                return
        self._consume(found + 1)
