"""The OpenAPI file, held against real replies. To describe a new field or route, add a line to kb/web/openapi.yml."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from kb.web.routes import ROUTES
from tests.crawl import crawl, example_of
from tests.driver import long_library
from tests.web.embedding.conftest import PUBLIC

# Replies that no link leads to. The crawl finds the rest.
UNLINKED = [
    "/search.json?q=barge",
    "/search.json?q=doged&game=lanternfall&edition=2",
    "/search.json?limit=x",
    "/suggest.json?q=barge",
    "/r/nothing.json",
    "/r/harbour-pier/oembed.json",
    "/s/harbour-card-salt-barge/oembed.json",
    "/s/harbour-card-salt-barge/page/1.json",
    "/between.json?a=Salt+Barge&b=Dawn+Ferry&game=harbour",
    "/briefing.json?game=harbour&a=Salt+Barge&a=Dawn+Fery&b=Harbour+Light&b=shoal",
    "/g/harbour/errata/page/1.json",
    "/g/harbour/new/page/1.json",
    "/g/harbour/rulings/page/1.json",
    "/g/harbour/rulings/all.json",
    "/g/harbour/rule/9.9.json",
    "/g/harbour/format/open/2026-03-01.json",
    "/search.json?q=is+dawn+ferry+banned&game=harbour",
    "/briefing.json?event=harbour/cup&a=Dawn+Ferry&b=Salt+Barge&b=shoal",
    "/oembed.json?url=http://localhost/r/harbour-pier",
    "/embed/names.json",
    "/health",
    "/openapi.json",
]


@pytest.fixture(scope="module")
def described(port):
    return port.get("/openapi.json").json()


def route_of(path):
    return next((pattern for pattern, _ in ROUTES if re.match(pattern, path)), None)


def template_of(path, described):
    """As in OpenAPI, fixed words win over a parameter."""
    fitting = [t for t in described["paths"] if re.fullmatch(re.sub(r"\\{\w+\\}", "[^/]+", re.escape(t)), path)]
    return max(fitting, key=lambda template: len(re.sub(r"{\w+}", "", template)), default=None)


def closed(schema, shapes):
    """The published schemas allow new fields, for their readers' sake. These allow none, and have no references."""
    if isinstance(schema, list):
        return [closed(item, shapes) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return closed(shapes[schema["$ref"].rpartition("/")[2]], shapes)
    strict = {name: closed(value, shapes) for name, value in schema.items()}
    return {**strict, "additionalProperties": False} if "required" in schema and "properties" in schema else strict


def faults(error):
    """A value that may be null has its real fault one level down."""
    if deeper := [inner for inner in error.context if inner.validator_value != "null"]:
        return [fault for inner in deeper for fault in faults(inner)]
    return [(re.sub(r"\[\d+\]", "[]", error.json_path), error.message[:200])]


def test_it_is_valid_and_a_static_site_has_it_too(described, public, public_files):
    validate(described)
    in_files = json.loads((public_files / "openapi.json").read_bytes())
    assert (in_files, in_files["servers"]) == (public.get("/openapi.json").json(), [{"url": PUBLIC}])


def test_every_json_route_is_described(described):
    covered = {route_of(re.sub(r"{\w+}", "1", template)) for template in described["paths"]}
    undescribed = [example_of(pattern) for pattern, _ in ROUTES if r"\.json" in pattern and pattern not in covered]
    assert undescribed == [], "Add these to `routes` in kb/web/openapi.yml"


def test_every_reply_is_as_described(port, described, tmp_path):
    crawled = crawl(port.get)[0]
    pages = [path.partition("?") for path, html in crawled.items() if "<main" in html and path != "/kb"]
    paths, wrong, tried = closed(described["paths"], described["components"]["schemas"]), {}, set()
    asked = [(port, address) for address in (*(f"{path}.json{mark}{query}" for path, mark, query in pages), *UNLINKED)]
    asked.append((long_library(tmp_path, rulings=5), "/d/tide/faq-1/chapter/1.json"))
    for library, address in asked:
        reply, template = library.get(address), template_of(address.partition("?")[0], described)
        assert template, f"Add {address} to `routes` in kb/web/openapi.yml"
        if reply.is_redirect:
            continue
        replies = paths[template]["get"]["responses"]
        schema = replies.get(str(reply.status_code), replies["default"])["content"]["application/json"]["schema"]
        for error in Draft202012Validator(schema).iter_errors(reply.json()):
            for place, message in faults(error):
                wrong.setdefault(message, f"{address} at {place}: {message}")
        if reply.status_code == 200 or "{number}" in template:  # a number that one book has is a redirect
            tried.add(template)
    assert not wrong, "kb/web/openapi.yml does not describe:\n" + "\n".join(wrong.values())
    assert described["paths"].keys() - tried == set(), "No reply of these was checked. Add an address to UNLINKED"
