"""Write YAML files that people also edit by hand. A change replaces only the keys and list items that differ."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import SequenceMatcher
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from kb.library.changes import Changes
from kb.library.files import TextLoader, read_text
from kb.text.decode import tidy
from kb.text.yaml_comments import comments_in

_Splice = tuple[int, int, str]  # the start and end of some characters, and their replacement


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines as it was typed, and indents a list under its key."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, tidy(value), "|" if "\n" in value else style)

    def ignore_aliases(self, data: object) -> bool:
        return True


def readable_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False)


@contextmanager
def rewriting(path: Path, changes: Changes) -> Iterator[dict[str, Any]]:
    """Yield the file's data, with every scalar as text, and write back what the caller changes in it."""
    text = read_text(path)
    data = yaml.load(text, TextLoader)
    yield data
    changes.write(path, with_data(text, data).encode())


def with_data(text: str, data: dict[str, Any]) -> str:
    """The YAML text, changed to hold `data`. The comments of whatever is replaced or deleted move to the end."""
    text = text.removesuffix("\n") + "\n"
    edited = readable_yaml(data)  # for a layout that can't be edited in place, such as one in braces
    wanted = repr(yaml.load(edited, TextLoader))  # `repr`, because the order of the keys counts
    with suppress(yaml.YAMLError):
        spliced = _spliced(text, data)
        if repr(yaml.load(spliced, TextLoader)) == wanted:
            edited = spliced
    lost = Counter(comments_in(text)) - Counter(comments_in(edited))
    return edited + "".join(f"{comment}\n" for comment in lost.elements())


def _spliced(text: str, data: dict[str, Any]) -> str:
    (root,) = yaml.compose_all(text, TextLoader)
    splices = _splices(text, root, yaml.load(text, TextLoader), data)
    for start, end, replacement in reversed(list(splices)):
        text = text[:start] + replacement + text[end:]
    return text


def _splices(text: str, node: yaml.Node, old: Any, new: Any) -> Iterator[_Splice]:
    """The edits, from first to last, that turn a mapping or a list from `old` into `new`."""
    is_mapping, margin = isinstance(node, yaml.MappingNode), " " * node.start_mark.column
    old_names, new_names = (list(side) if is_mapping else list(map(repr, side)) for side in (old, new))
    # Each member's first line begins with its key or its dash.
    opening = f"\n{margin}" if is_mapping else f"\n{margin}-"
    firsts = [member[0] if is_mapping else member for member in node.value]
    starts = [text.rfind(opening, 0, first.start_mark.index) + 1 for first in firsts]
    ends = [_line_end(text, _end(text, member)) for member in node.value]
    matcher = SequenceMatcher(None, old_names, new_names, autojunk=False)
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if action != "equal":
            added = {key: new[key] for key in new_names[new_start:new_end]} if is_mapping else new[new_start:new_end]
            place = starts[old_start] if action == "replace" or not old_start else ends[old_start - 1]
            yield place, place, indent(readable_yaml(added), margin) if added else ""
            yield from ((starts[at], ends[at], "") for at in range(old_start, old_end))
        elif is_mapping:
            for key, pair in zip(old_names[old_start:old_end], node.value[old_start:old_end], strict=True):
                if new[key] != old[key]:
                    yield from _value_splices(text, pair, old[key], new[key])


def _value_splices(text: str, pair: tuple[yaml.Node, yaml.Node], old: Any, new: Any) -> Iterator[_Splice]:
    """The edits that give a key another value."""
    key, value = pair
    if _is_block(value) and new and type(new) is type(old):
        yield from _splices(text, value, old, new)
        return
    written = indent(readable_yaml({key.value: new}), " " * key.start_mark.column).strip()
    end = _end(text, pair)
    if "\n" in written:  # a comment after the old value would become part of the new one
        end = _line_end(text, end) - 1
    yield key.start_mark.index, end, written


def _is_block(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


def _end(text: str, member: yaml.Node | tuple[yaml.Node, yaml.Node]) -> int:
    """Where a node or a key with its value ends. PyYAML's mark may include the comments and blank lines after it."""
    if isinstance(member, tuple):
        return max(_end(text, node) for node in member)  # an alias has the marks of its anchor
    if _is_block(member):
        return _end(text, member.value[-1])
    start: int = member.start_mark.index
    return start + len(text[start : member.end_mark.index].rstrip())


def _line_end(text: str, index: int) -> int:
    return text.index("\n", index) + 1
