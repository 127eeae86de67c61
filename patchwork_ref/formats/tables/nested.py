"""JSON and YAML, with the line of each list and object. JSON is YAML, so one parser reads both."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from patchwork_ref.formats.errors import InputError, excerpt


class Keyed(dict[str, Any]):
    def __init__(self, items: Mapping[str, Any], line: int) -> None:
        super().__init__(items)
        self.line = line


class Listed(list[Any]):
    def __init__(self, items: Iterable[Any], line: int) -> None:
        super().__init__(items)
        self.line = line


class _Loader(yaml.BaseLoader):
    """It obeys no tag, and leaves each scalar as text: the row 010 is not 8, nor the key `y` true."""

    def construct_sequence(self, node: yaml.SequenceNode, deep: bool = False) -> Listed:
        return Listed(super().construct_sequence(node, deep), node.start_mark.line + 1)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        items: Any = super().construct_mapping(node, deep)
        for key, value in node.value:
            if isinstance(value, yaml.ScalarNode) and items[key.value] != value.value:
                problem = f"the key {excerpt(key.value)!r} is there twice, with different values"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        return Keyed(items, node.start_mark.line + 1)


def read_nested(text: str, is_json: bool) -> object:
    """Several objects in a row, as in JSON Lines, read as a list."""
    if is_json:
        # YAML takes no tab for indentation.
        text = text.replace("\t", " ").rstrip()
    if is_json and text.lstrip().startswith("{") and re.search(r"\} *\n\s*\{", text):
        text = "[" + re.sub(r"\}(?=\s*\{)", "},", text) + "]"
    try:
        loader = _Loader(text)
        return loader.get_single_data()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        is_cut = error.problem_mark and error.problem_mark.index >= len(text.rstrip())
        raise InputError(f"line {line}: {'the file is cut off' if is_cut else error.problem}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"line {line}: {error.reason}") from None
    except RecursionError:
        raise InputError(f"line {loader.line + 1}: it nests too deeply") from None
    except (ValueError, OverflowError):
        raise InputError(f"line {loader.line + 1}: it has an escape that is no character") from None
