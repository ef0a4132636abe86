"""How much of an address reaches the site and the log of `kb update`."""

import pytest

from tests.driver import faq, unpacked
from tests.following.test_adding import listed
from tests.publisher import reply, tide_faq


def published(library):
    """Every byte of the database and of a static site."""
    library.build()
    library.ok("site", library.root / "public")
    files = [library.db, *(path for path in (library.root / "public").rglob("*") if path.is_file())]
    plain = b"".join(bytes(path.relative_to(library.root)) + path.read_bytes() for path in files)
    return (plain + unpacked(library.root / "public")).lower()


def link(library):
    library.build()
    return library.get("/d/tide/faq-1.json").json()["followed"]["address"]


@pytest.mark.parametrize(
    ("path", "headers", "name"),
    [
        ("/s/Zhush9/faq.md", {}, "faq.md"),
        ("/s/zhush", {}, "document-*.txt"),
        ("/Tide%20FAQ_zhush.md", {}, "tide-faq-*.md"),
        ("/" + "zhush" * 40 + ".md", {}, "document-*.md"),
        ("/get?id=zhush", {"content_disposition": "attachment; filename=zhush.md"}, "document-*.md"),
        ("/get?id=zhush", {"content_disposition": "attachment; filename=Rulings.md"}, "Rulings.md"),
        ("/moved", {}, "document-*.md"),
    ],
    ids=range(7),
)
def test_no_private_word_of_an_address_is_published(library, publisher, path, headers, name):
    publisher.answer("/moved", reply(status=302, location="/zhush.md"))
    served_at = "/zhush.md" if path == "/moved" else path
    publisher.publish(tide_faq(), served_at, **headers)
    library.ok("add", publisher.root + path, "--game", "tide")
    publisher.publish(tide_faq(oars="No."), served_at, **headers)
    log = library.ok("update").output
    publisher.publish(faq(("Is tea served?", "At four.")), served_at, **headers)
    log += library.fails("update")
    assert "zhush" not in log.lower()
    assert b"zhush" not in published(library)
    assert len(list(library.sources.glob(f"tide/**/{name}"))) == 2


def test_two_documents_whose_names_are_private_stay_apart(library, publisher):
    sails = publisher.publish(faq(("Do sails tear?", "Yes.")), "/a1.md")
    library.ok("add", sails, publisher.publish(tide_faq(), "/b2.md"), "--game", "tide")
    assert [row["status"] for row in listed(library)] == ["current", "current"]


def test_adding_the_address_again_changes_the_choice(library, publisher, address):
    assert link(library) == f"{publisher.root}/"
    assert f"link to {address}?v=1\n" in library.ok("add", f"{address}?v=1&token=zhush", "--public-address").stdout
    library.ok("update")
    assert link(library) == f"{address}?v=1"
    assert b"zhush" not in published(library)
    assert "--public-address" in library.ok("add", f"{address}?v=1&token=zhush").stdout
    assert link(library) == f"{publisher.root}/"


def test_logs_of_format_1_are_read_and_their_address_is_private(library, publisher, address):
    for path in library.sources.glob("_archive/_following/tide/faq-1/*/*.yml"):
        lines = [line for line in path.read_text().splitlines()[1:] if not line.startswith("given_by")]
        path.write_text("\n".join(["format: 1", *lines]))
    assert link(library) == f"{publisher.root}/"
    assert "Unchanged" in library.ok("update").stdout
    assert publisher.statuses == [200, 200]  # nothing says which address gave its validator
