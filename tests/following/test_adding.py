"""`kb add URL`."""

import base64
import gzip
import io
import json

import docx
import openpyxl
import pytest
from fpdf import FPDF

from tests.driver import faq
from tests.publisher import RULINGS, publishing, reply, tide_faq
from tests.repositories import commit, git


def listed(library):
    return [json.loads(line) for line in library.ok("list", "--json").stdout.splitlines()]


def word_file(oars="Yes.", author=""):
    document, saved = docx.Document(), io.BytesIO()
    document.core_properties.author = author
    for line in filter(None, faq(*{**RULINGS, "Do oars float?": oars}.items()).splitlines()):
        document.add_paragraph(line)
    document.save(saved)
    return saved.getvalue()


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (("Question", "Answer"), *RULINGS.items()):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


def pdf():
    document = FPDF()
    document.add_page()
    document.set_font("helvetica")
    document.multi_cell(0, 6, faq(*RULINGS.items()))
    return bytes(document.output())


PAGE = "<!doctype html><h1>Tide</h1>" + "".join(f"<p>Q: {q}</p><p>A: {a}</p>" for q, a in RULINGS.items())
TABLE = "Question,Answer\n" + "".join(f'"{q}","{a}"\n' for q, a in RULINGS.items())


@pytest.mark.parametrize(
    ("path", "content", "headers", "name"),
    [
        ("/Tide%20FAQ.md", tide_faq(), {"content_type": "text/html"}, "Tide FAQ.md"),
        ("/get.php", pdf(), {"content_type": "text/plain"}, "get.pdf"),
        ("/faq-v1.2", word_file(), {}, "faq-v1.2.docx"),
        ("/export", workbook(), {"content_type": "application/zip"}, "export.xlsx"),
        ("/rows", TABLE, {"content_type": "text/csv; charset=utf-8"}, "rows.csv"),
        ("/", PAGE, {}, "127.0.0.1.html"),
        (
            "/x",
            TABLE,
            {"content_disposition": "attachment; filename=\"M.csv\"; filename*=UTF-8''M%C3%A9.csv"},
            "Mé.csv",
        ),
        ("/x", tide_faq(), {"content_disposition": 'attachment; filename="../../.up.md"'}, "up.md"),
        ("/faq.md?", tide_faq(), {"content_disposition": "attachment; filename*"}, "faq.md"),
        ("/cup.event.yml", tide_faq(), {}, "cup.event.yml.txt"),
        ("/faq.md", gzip.compress(tide_faq().encode()), {"content_encoding": "gzip"}, "faq.md"),
    ],
    ids=range(11),
)
def test_the_name_and_format_come_from_the_reply_and_the_address(library, publisher, path, content, headers, name):
    url = publisher.publish(content, path, **headers)
    assert library.ok("add", url, "--game", "tide", "--public-address").stderr == ""
    assert [(entry["document"], entry["answer"]) for entry in library.build() if "oars" in entry["text"]] == [
        (name, "Yes.")
    ]


def test_files_and_addresses_mix_and_one_refusal_adds_none(library, publisher):
    file, url = library.file(faq(("Do sails tear?", "Yes.")), "sails.md"), publisher.publish(tide_faq())
    assert "404" in library.fails("add", file, url, url + ".missing", "--game", "tide")
    assert "is already in the library" in library.fails("add", url, file, file, "--game", "tide")
    assert "does not exist" in library.fails("add", url, "nothing.md")
    assert library.files() == {}
    library.ok("add", file, url, "--game", "tide")
    assert {row["file"]: row["address"] for row in listed(library)} == {"sails.md": None, "faq.md": url}
    assert f"follows {url} (checked 2026-03-02)" in library.ok("list").stdout


@pytest.mark.parametrize("is_built", [True, False])
def test_a_document_that_the_library_has_gains_the_address_and_can_lose_it(library, publisher, is_built):
    library.drop("tide/rules.md", tide_faq())
    if is_built:
        library.build()
    url = publisher.publish(tide_faq().replace("\n", "\r\n"))
    assert "Already in the library" in library.ok("add", url).stdout
    assert [(row["file"], row["address"]) for row in listed(library)] == [("rules.md", url)]
    publisher.publish(tide_faq(oars="No."))
    library.ok("update")
    library.build()
    assert library.entry("oars", status="current")["answer"] == "No."
    key = listed(library)[0]["document"]
    library.ok("unfollow", "tide", key)
    assert "No document is followed" in library.ok("update").stdout
    assert "Last checked" not in library.page(f"/d/tide/{key}")
    assert "is not followed" in library.fails("unfollow", "tide", key)
    assert "is not followed" in library.fails("update", "tide", key)


def test_a_new_address_takes_over_but_not_that_of_an_older_version(library, publisher, address):
    moved = publisher.publish(tide_faq("Version 1, 1 March 2026"), "/new/faq.md")
    library.ok("add", moved)
    old = publisher.publish(tide_faq("Version 0.9, 1 January 2026", oars="No."), "/old/faq.md")
    assert "still follows" in library.ok("add", old).stdout
    assert [(row["version"], row["address"]) for row in listed(library)] == [("1", moved), ("0.9", moved)]


def test_adding_a_followed_address_again_dates_the_version_as_an_update_would(library, publisher, address):
    publisher.publish("Version 1, 1 March 2026\n\n" + faq(("Are there new rules?", "Yes, all of them.")))
    assert "--allow-withdrawals" in library.fails("add", address)
    library.ok("add", address, "--allow-withdrawals")
    assert [(row["document"], row["date"]) for row in listed(library)] == [
        ("faq-1", "2026-03-09"),
        ("faq-1", "2026-03-01"),
    ]


def test_a_password_and_a_token_work_here_and_reach_neither_git_nor_the_site(library, publisher, tmp_path):
    def guarded(request):
        is_known = request.headers["authorization"] == f"Basic {base64.b64encode(b'judge:hush1').decode()}"
        (reply(tide_faq()) if is_known and "token=hush2" in request.path else reply(status=401))(request)

    public = publisher.answer("/faq.md", guarded)
    url = public.replace("//", "//judge:hush1@") + "?token=hush2"
    said = library.fails("add", url[:-1])
    said += library.ok("add", url, "--game", "tide").output + library.ok("update").output + library.ok("list").output
    library.build()
    library.ok("site", library.root / "public")
    git(library.root, "init")
    commit(library.root)
    git(library.root, "clone", ".", tmp_path / "clone")
    assert "hush" not in said
    assert [path for path in (tmp_path / "clone").rglob("*") if path.is_file() and b"hush" in path.read_bytes()] == []
    assert "only on the computer where it was added" in library.fails("update", "--sources", tmp_path / "clone/sources")
    library.ok("unfollow", "tide", listed(library)[0]["document"])
    assert not any(b"hush" in content for content in library.files().values())


def test_a_password_does_not_follow_a_redirect_to_another_server(library, publisher):

    with publishing() as other:
        url = publisher.answer("/faq.md", reply(status=302, location=other.publish(tide_faq())))
        library.ok("add", url.replace("//", "//judge:hush@"), "--game", "tide")
    assert [request.headers["authorization"] for request in other.requests] == [None]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("file:///faq.md", "only http and https"),
        ("ftp://me:hush@127.0.0.1/faq.md", "only http and https"),
        ("http://", "not a valid web address"),
        ("http://me:hush@[127.0.0.1/faq.md", "not a valid web address"),
        ("http://127.0.0.1:99999/faq.md", "not a valid web address"),
    ],
)
def test_what_is_no_web_address_is_refused_before_a_library_is_made(library, given, cause):
    message = library.fails("add", given, "--sources", library.root / "new")
    assert cause in message
    assert "hush" not in message
    assert not (library.root / "new").exists()
