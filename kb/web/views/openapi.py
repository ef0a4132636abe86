"""The OpenAPI description of the public JSON, written out from the short form in `openapi.yml`."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from kb.web.request import RequestContext, Response

Schema = dict[str, Any]
_SOURCE = Path(__file__).parents[1] / "openapi.yml"
_SIMPLE = ("string", "integer", "number", "boolean")
_DAY = {"type": "string", "format": "date"}


def description(context: RequestContext) -> Response:
    source = _source()
    described = {
        "openapi": "3.1.0",
        "info": {"title": context.reader.catalogue.settings.name, "version": "1", "description": source["about"]},
        "servers": [{"url": context.urls.origin}],
        "paths": {path: {"get": _operation(path, route)} for path, route in source["routes"].items()},
        "components": {"schemas": {name: _schema(shape) for name, shape in source["shapes"].items()}},
    }
    body = json.dumps(described, ensure_ascii=False, separators=(",", ":"))
    return Response(body, content_type="application/json; charset=utf-8")


@cache
def _source() -> Any:
    return yaml.safe_load(_SOURCE.read_text("utf-8"))


def _operation(path: str, route: dict[str, Any]) -> Schema:
    def parameter(name: str, place: str) -> Schema:
        described = {
            "name": name,
            "in": place,
            "description": _source()["parameters"][name],
            "schema": {"type": "string"},
        }
        return {**described, "required": True} if place == "path" else described

    def reply(text: str, shape: object) -> Schema:
        return {"description": text, "content": {"application/json": {"schema": _schema(shape)}}}

    return {
        "summary": route["is"],
        "parameters": [
            *(parameter(name, "path") for name in re.findall(r"{(\w+)}", path)),
            *(parameter(name, "query") for name in route.get("query", ())),
        ],
        "responses": {
            "200": reply(route["is"], route["reply"]),
            "404": reply("Nothing is there", route.get("missing", "Error")),
            "default": reply("A refusal", "Error"),
        },
    }


def _schema(shape: Any) -> Schema:
    """The head of `openapi.yml` explains the short form."""
    if isinstance(shape, list):
        return {"type": "array", "items": _schema(shape[0])}
    if isinstance(shape, dict):
        return _object(shape)
    name, _, meaning = shape.partition(" - ")
    return {**_named(name), "description": meaning} if meaning else _named(name)


def _named(name: str) -> Schema:
    if name.endswith(" or null"):
        return {"anyOf": [_named(name.removesuffix(" or null")), {"type": "null"}]}
    if name.startswith("list of "):
        return {"type": "array", "items": _named(name.removeprefix("list of "))}
    if name.startswith("map of "):
        return {"type": "object", "additionalProperties": _named(name.removeprefix("map of "))}
    if name.startswith("one of "):
        return {"type": "string", "enum": name.split()[2:]}
    if name in _SIMPLE:
        return {"type": name}
    return {"day": _DAY, "anything": {}}.get(name, {"$ref": f"#/components/schemas/{name}"})


def _object(fields: dict[str, Any]) -> Schema:
    while base := fields.get("extends"):
        added = {name: shape for name, shape in fields.items() if name != "extends"}
        fields = {**_source()["shapes"][base], **added}
    return {
        "type": "object",
        "properties": {name.removesuffix("?"): _schema(shape) for name, shape in fields.items()},
        "required": [name for name in fields if not name.endswith("?")],
    }
