"""What `kb/web/hosting` relies on and Datasette doesn't promise. A failure here names the file to change.

Most tests use a database that is not ours, so the plugin stays out and Datasette is seen as it is.
"""

import asyncio
import csv
import inspect
import io
import re
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import Mock

import datasette
import pytest
from datasette import Response, handle_exception, hookimpl
from datasette.app import Datasette
from datasette.database import Database
from datasette.plugins import pm

from kb.web.hosting import theme

TEMPLATES = Path(datasette.__file__).parent / "templates"
NOTES = [(1, "plain"), (2, 'a "quoted", two-line\nnote'), (3, "é" * 100_000)]


def changed(what, file):
    return f"Datasette {datasette.__version__} {what}. Change kb/web/hosting/{file} to match."


def write_notes(path, rows):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT)")
        connection.executemany("INSERT INTO notes VALUES (?, ?)", rows)
    return path


@pytest.fixture
def path(tmp_path):
    return write_notes(tmp_path / "plain.db", NOTES)


@pytest.fixture
def stock(path):
    return Datasette([str(path)])


@contextmanager
def plugin(**hooks):
    registered = type("Plugin", (), {name: staticmethod(hookimpl(hook)) for name, hook in hooks.items()})
    pm.register(registered, name=" ".join(hooks))
    try:
        yield
    finally:
        pm.unregister(registered)


def get(site, address, **options):
    return asyncio.run(site.client.get(address, **options))


def served_by(path, handler, address="/probe/x", **options):
    """The response of a plugin's route."""
    with plugin(register_routes=lambda: [(r"^/probe/(?P<name>.*)$", handler)]):
        return get(Datasette([str(path)]), address, **options)


def test_prepare_connection_takes_a_connection_and_a_name_and_sets_it_up(stock):
    prepare = getattr(stock, "_prepare_connection", None)
    assert prepare, changed("has no _prepare_connection", "live_database.py")
    parameters = list(inspect.signature(prepare).parameters)
    assert parameters == ["conn", "database"], changed(f"gives _prepare_connection {parameters}", "live_database.py")
    prepared = []
    with plugin(prepare_connection=lambda database: prepared.append(database)), closing(sqlite3.connect("")) as own:
        prepare(own, "plain")
        assert own.row_factory is sqlite3.Row, changed("sets its row factory elsewhere", "live_database.py")
    assert prepared == ["plain"], changed("lets plugins prepare a connection elsewhere", "live_database.py")


def test_a_database_has_the_attributes_that_its_replacement_copies(stock, path):
    database = stock.databases["plain"]
    wanted = {"ds": stock, "name": "plain", "route": "plain", "path": str(path), "is_mutable": True, "is_memory": False}
    found = {name: getattr(database, name, None) for name in wanted}
    assert found == wanted, changed("has other attributes on a Database", "live_database.py")


@pytest.mark.parametrize(
    "address",
    ["/", "/plain", "/plain/notes?_facet=text", "/plain/notes/1", "/plain/notes.json", "/plain/notes.csv?_stream=1"],
)
def test_every_read_goes_through_execute_fn(stock, path, tmp_path, address):
    other = write_notes(tmp_path / "other.db", [(1, "from the override")])
    connections = Mock(side_effect=lambda **_: sqlite3.connect(path, check_same_thread=False))

    class Overriding(Database):
        connect = connections

        async def execute_fn(self, fn):
            with closing(sqlite3.connect(other)) as connection:
                connection.row_factory = sqlite3.Row
                return fn(connection)

    stock.remove_database("plain")
    stock.add_database(Overriding(stock, str(path), True), "plain", "plain")
    response = get(stock, address)
    problem = changed(f"reads {address} without Database.execute_fn", "live_database.py")
    assert not connections.called, problem
    assert response.status_code == 200, problem
    assert ("from the override" if "notes" in address else "1 row") in response.text, problem


def test_tracebacks_with_locals_are_switched_by_handle_exception_rich(stock, monkeypatch, capsys):
    problem = changed("no longer prints tracebacks through handle_exception.rich", "hooks.py")
    assert hasattr(handle_exception, "rich"), problem
    rich = Mock()
    monkeypatch.setattr(handle_exception, "rich", rich)
    assert get(stock, "/plain/notes?_sort=nothing").is_error
    assert rich.get_console().print_exception.called, problem

    monkeypatch.setattr(handle_exception, "rich", None)
    capsys.readouterr()
    assert "nothing" in get(stock, "/plain/notes?_sort=nothing").text, problem
    assert "Traceback" not in "".join(capsys.readouterr()), problem


@pytest.mark.parametrize("pattern", [pattern for pattern, _ in theme._EDITS])
def test_each_template_edit_finds_something_to_edit(pattern):
    sources = [(TEMPLATES / name).read_text("utf-8") for name in ("table.html", "_table.html")]
    assert any(re.search(pattern, source) for source in sources), changed(f"has no {pattern} in a table", "theme.py")


def test_the_edited_templates_compile_and_have_no_inline_script_or_style(stock):
    environment = stock.jinja_env
    loader = theme.ThemedLoader(environment.loader)
    names = [template.name for template in TEMPLATES.glob("*.html") if template.name != "base.html"]
    assert "table.html" in names, changed("keeps its templates elsewhere", "theme.py")
    for name in names:
        source = loader.get_source(environment, name)[0]
        environment.parse(source, name)
        left = re.findall(r"<script|<style|\sstyle=|\son[a-z]+=[\"']", source)
        assert left == [], changed(f"has inline code in {name} that the policy would block", "theme.py")


def test_each_control_of_the_filter_form_gets_a_label(club):
    page = club.get("/kb/entries", kind="question").text
    controls = re.findall(r'<(?:select|input)\b[^>]* name="_(?:filter_|sort")[^>]*>', page)
    labels = [re.search(r'aria-label="([^"]*)"|$', control)[1] for control in controls]
    assert set(labels) == set(theme._LABELS.values()), changed("has other controls in its filter form", "theme.py")


@pytest.mark.parametrize("name", ["base.html", "default:base.html"])
def test_our_base_template_replaces_the_stock_one_and_has_its_blocks(stock, name):
    def blocks(source):
        return set(re.findall(r"{%-? block (\w+)", source))

    environment = stock.jinja_env
    theirs = environment.loader.get_source(environment, name)[0]
    ours = theme.ThemedLoader(environment.loader).get_source(environment, name)[0]
    assert "site_header" in ours, changed(f"loads {name} from outside its package", "theme.py")
    assert blocks(theirs) - blocks(ours) == set(), changed(
        "has new blocks in base.html", "../templates/kb/datasette.html"
    )


def test_our_base_template_is_given_the_helpers_that_it_calls(stock, path):
    template = stock.jinja_env.from_string(
        '{% import "_crumbs.html" as crumbs with context %}'
        "{{ crumbs.nav is defined }} {{ [show_messages, menu_links, show_logout, csrftoken, display_actor,"
        " extra_css_urls, extra_js_urls] | select('undefined') | list | length }} missing"
    )

    async def handler(datasette, request):
        return Response.text(await datasette.render_template(template, request=request))

    response = served_by(path, handler)
    problem = changed("gives base.html other variables", "../templates/kb/datasette.html")
    assert response.text == "True 0 missing", problem
    assert (TEMPLATES / "_footer.html").exists(), problem


def test_asgi_stream_lets_us_send_bytes_and_ends_the_response(path):
    asgi = getattr(datasette.utils, "asgi", None)
    assert hasattr(asgi, "AsgiStream"), changed("has no AsgiStream", "download.py")

    async def stream(writer):
        for chunk in (b"\xff\x00", b"\xfe"):
            await writer.send({"type": "http.response.body", "body": chunk, "more_body": True})

    response = served_by(path, lambda: asgi.AsgiStream(stream, headers={"x-own": "1"}, content_type="a/b"))
    found = (response.content, response.headers.get("x-own"), response.headers["content-type"])
    assert found == (b"\xff\x00\xfe", "1", "a/b"), changed("streams in another way", "download.py")


def test_tilde_encode_gives_the_address_of_a_database(tmp_path):
    encode = getattr(datasette.utils, "tilde_encode", None)
    assert encode, changed("has no tilde_encode", "hooks.py")
    name = "club rulings.v2é"
    site = Datasette([str(write_notes(tmp_path / f"{name}.db", NOTES))])
    problem = changed("encodes a database's name in another way", "hooks.py")
    assert site.urls.database(name) == f"/{encode(name)}", problem
    assert get(site, f"/{encode(name)}.json").status_code == 200, problem


def test_all_of_datasettes_addresses_begin_with_a_dash_favicon_or_a_database(path, tmp_path):
    site = Datasette([str(path)], static_mounts=[("own", str(tmp_path))])
    assert list(dict(site.static_mounts)) == ["own"], changed("keeps its static mounts elsewhere", "hooks.py")
    patterns = [pattern.pattern.removeprefix("^") for pattern, _ in site._routes()]
    first_parts = {found[1] for pattern in patterns if (found := re.match(r"/([\w-]+)", pattern))}
    assert first_parts == {"-", "favicon", "own"}, changed("has addresses that our 404 page would hide", "hooks.py")


@pytest.mark.parametrize("query", ["", "?_stream=1"])
def test_csv_is_sent_one_whole_row_to_a_message(path, query):
    bodies = []

    def recording(app):
        async def recorded(scope, receive, send):
            async def record(message):
                bodies.append(message.get("body"))
                await send(message)

            await app(scope, receive, record)

        return recorded

    with plugin(asgi_wrapper=lambda: recording):
        get(Datasette([str(path)]), f"/plain/notes.csv{query}")
    messages = [list(csv.reader(io.StringIO(body.decode(errors="replace"), newline=""))) for body in bodies if body]
    wanted = [[["id", "text"]], *([[str(number), text]] for number, text in NOTES)]
    is_row_by_row = messages == wanted
    assert is_row_by_row, changed("no longer sends CSV a row at a time", "middleware.py")


def test_csv_is_only_served_at_addresses_that_end_in_csv(stock):
    response = get(stock, "/plain/notes?_format=csv", headers={"accept": "text/csv"})
    assert not response.text.startswith("id,text"), changed("serves CSV at other addresses", "middleware.py")


def test_any_cookie_is_taken_for_a_login(path):
    def handler():
        return Response("", headers={"cache-control": "public, max-age=600"})

    problem = changed("treats cookies in another way, so ours may not need hiding", "middleware.py")
    assert served_by(path, handler).headers["cache-control"] == "public, max-age=600", problem
    with_cookie = served_by(path, handler, headers={"cookie": "colour=blue"})
    assert with_cookie.headers["cache-control"] == "private, no-store", problem


def test_a_handler_gets_the_request_by_the_name_of_its_parameter(path, monkeypatch):
    async def named(request):
        return Response.text(request.path)

    async def misnamed(incoming):
        return Response.text(incoming.path)

    monkeypatch.setattr(handle_exception, "rich", None, raising=False)
    problem = changed("passes the request to a handler in another way", "adapter.py")
    assert served_by(path, named).text == "/probe/x", problem
    assert served_by(path, misnamed).status_code == 500, problem


def test_parts_of_an_address_reach_a_handler_still_percent_encoded(path):
    response = served_by(path, lambda request: Response.text(request.url_vars["name"]), "/probe/a%2Fb%2520")
    assert response.text == "a%2Fb%2520", changed("decodes url_vars itself", "adapter.py")


def test_what_a_wrapper_adds_to_the_scope_reaches_a_handler(path):
    def adding(app):
        return lambda scope, receive, send: app({**scope, "kb.probe": "kept"}, receive, send)

    with plugin(asgi_wrapper=lambda: adding):
        response = served_by(path, lambda request: Response.text(request.scope.get("kb.probe", "lost")))
    assert response.text == "kept", changed("drops a wrapper's keys from the scope", "middleware.py")


def test_a_permission_that_no_rule_speaks_to_gives_the_default_even_if_that_is_none(path):
    def verdict(metadata):
        site = Datasette([str(path)], metadata=metadata)
        return asyncio.run(site.permission_allowed(None, "view-database", "plain", default=None))

    found = [verdict({}), verdict({"databases": {"plain": {"allow": False}}})]
    assert found == [None, False], changed("no longer tells silence from a refusal", "access.py")


def test_metadata_falls_back_from_a_database_to_the_site_unless_told_not_to(path):
    site = Datasette([str(path)], metadata={"allow_sql": True, "tables": {"stray": {}}})
    assert site.metadata("allow_sql", database="plain") is True, changed("looks up metadata in another way", "hooks.py")
    own = site.metadata("tables", database="plain", fallback=False)
    assert own is None, changed("looks up metadata in another way", "access.py")
