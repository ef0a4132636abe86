"""Parse YAML into values. They are built from the parser's events, so that size limits count what aliases expand to."""

from dataclasses import dataclass, field

import yaml

from kb.errors import KbError
from kb.read.contents import Contents
from kb.read.left_out import COMMENT, left_out
from kb.read.limits import MOST_LIST_TEXT, MOST_VALUES, check_count, check_nesting, check_size, decode_within
from kb.read.lists.trees import Value, tree_tables
from kb.text.yaml_comments import comments_in

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_PLAIN: dict[str, Value] = {"": None, "~": None, "null": None, "true": True, "false": False}
_MERGE = "<<"


def load(content: bytes) -> Contents:
    text = decode_within(content, MOST_LIST_TEXT)
    tables = tree_tables(yaml_values(text))
    return Contents(left_out(COMMENT, " ".join(comments_in(text))), tables)


def values(content: bytes) -> list[Value]:
    return yaml_values(decode_within(content, MOST_LIST_TEXT))


@dataclass
class _SizedValue:
    """A value, and how much it would be with each alias written out."""

    value: Value = None
    values: int = 1
    characters: int = 0
    anchor: str | None = None
    members: list[Value] = field(default_factory=list)

    def add(self, inner: "_SizedValue") -> None:
        self.members.append(inner.value)
        self.values += inner.values
        self.characters += inner.characters
        check_count(self.values, MOST_VALUES, "keys and values")
        check_size(self.characters, MOST_LIST_TEXT)


def yaml_values(text: str) -> list[Value]:
    """The value of each YAML document in the text."""
    try:
        return _values(text)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}" if error.problem_mark else "it"
        raise KbError(f"{line} is not valid YAML: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise KbError(f"it is not valid YAML: {error}") from error


def _values(text: str) -> list[Value]:
    open_nodes, anchors = [_SizedValue()], dict[str, _SizedValue]()
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append(_SizedValue(anchor=event.anchor))
            check_nesting(len(open_nodes))
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            node = open_nodes.pop()
            node.value = _mapping(node.members) if isinstance(event, yaml.MappingEndEvent) else node.members
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _PLAIN.get(event.value.lower(), event.value)
            node = _SizedValue(value, characters=len(event.value), anchor=event.anchor)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise KbError(f"the alias *{event.anchor} stands for nothing that is complete before it.")
            node = anchors[event.anchor]
        else:
            continue
        if node.anchor:
            anchors[node.anchor] = node
        open_nodes[-1].add(node)
    return open_nodes[0].members


def _mapping(members: list[Value]) -> Value:
    """Pair up keys and values, and apply merge keys ("<<"). The mapping's own keys win over merged ones."""
    pairs = [(str(key), value) for key, value in zip(members[::2], members[1::2], strict=True)]
    merged: dict[str, Value] = {}
    for value in (value for key, value in pairs if key == _MERGE):
        for other in reversed(value) if isinstance(value, list) else [value]:
            merged.update(other if isinstance(other, tuple) else ())
    stated = dict(pairs)
    return (*(pair for pair in pairs if pair[0] != _MERGE), *(pair for pair in merged.items() if pair[0] not in stated))
