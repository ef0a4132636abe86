"""The sitemap, and robots.txt."""

from xml.etree import ElementTree

from kb.web.views import sitemap
from tests.driver import faq
from tests.web.embedding.conftest import PUBLIC, published


def listed(xml):
    return [loc.text for loc in ElementTree.fromstring(xml).iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc")]


def parts_of(read):
    assert f"\nSitemap: {PUBLIC}/sitemap.xml\n" in read("robots.txt").decode()
    assert "\nDisallow: /club/search\n" in read("robots.txt").decode()
    return [listed(read(part.removeprefix(f"{PUBLIC}/"))) for part in listed(read("sitemap.xml"))]


def test_it_lists_each_ruling_and_subject_once_in_parts(port, monkeypatch):
    monkeypatch.setattr(sitemap, "PART_SIZE", 25)
    public = published(port, "https://example.org/club")
    parts = parts_of(lambda name: public.get(f"/{name}", fresh=1).content)
    addresses = [address.removeprefix(PUBLIC) for part in parts for address in part]
    assert (max(map(len, parts)), len(addresses)) == (25, len(set(addresses)))
    assert {a for a in addresses if a.startswith("/r/")} == {f"/r/{entry['id']}" for entry in port.current()}
    assert {f"/s/{subject['id']}" for entry in port.current() for subject in entry["subjects"]} <= set(addresses)
    assert public.get(f"/sitemap-{len(parts) + 1}.xml").status_code == 404


def test_a_static_site_lists_only_files_that_it_has(port, public_files):
    (addresses,) = parts_of(lambda name: (public_files / name).read_bytes())
    assert len(addresses) > len(port.current())
    assert [a for a in addresses if not (public_files / a.removeprefix(f"{PUBLIC}/") / "index.html").exists()] == []


def test_it_needs_a_public_address_and_never_replaces_the_users_robots_file(library, tmp_path):
    library.add(faq(("Do oars float?", "Yes.")))
    library.build()
    out = tmp_path / "out"
    library.ok("site", out)
    assert [*out.glob("sitemap*"), *out.glob("robots.txt"), *out.rglob("oembed.json")] == []
    (out / "robots.txt").write_text("mine")
    for _ in range(2):
        library.ok("site", out, "--public-url", PUBLIC)
    assert ((out / "robots.txt").read_text(), (out / "sitemap.xml").exists()) == ("mine", True)
