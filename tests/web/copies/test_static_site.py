"""The files that `kb site` writes."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from kb.web.copies import host_limits
from tests.crawl import crawl, with_popup_links
from tests.driver import KB, copy_in, faq, words_of

PUBLIC = "https://example.org/club"


@pytest.fixture(scope="module")
def folder(club, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    club.ok("site", folder, "--public-url", PUBLIC)
    return folder


def file_at(folder, path):
    found = folder / unquote(path).lstrip("/")
    return found / "index.html" if found.is_dir() else found


def test_every_link_leads_to_a_file_and_none_leaves_the_sub_path(folder):
    links = {
        urljoin(f"/club/{page.relative_to(folder)}", unescape(link))
        for page in folder.rglob("index.html")
        for link in re.findall(
            r'(?:href|src|action)="([^"#]+)', with_popup_links(page.read_text("utf-8").replace("\ufdd0", "/club"))
        )
    }
    paths = {urlsplit(link).path for link in links}
    assert len(paths) > 100
    assert [path for path in paths if not file_at(folder, path.removeprefix("/club")).is_file()] == []
    assert all(path.startswith("/club/") for path in paths)


def test_it_has_every_address_of_the_live_site_with_the_same_words(club, folder):
    def main(html):
        return words_of(html[html.index("<main") : html.index("</main>")]).replace("/ ", " ").split(" Scan it to")[0]

    pages = {path: html for path, html in crawl(club.get)[0].items() if not re.search(r"\?|^/kb$|@.*svg", path)}
    assert [path for path in pages if not file_at(folder, path).is_file()] == []
    for path in (path for path in pages if path.startswith(("/r/", "/s/", "/p/")) and not path.endswith(".svg")):
        words = main(file_at(folder, path).read_text("utf-8"))
        assert words.removesuffix(" Open the full page") == main(pages[path]), path


def test_a_pinned_address_has_its_pages_preview_and_the_ruling_but_no_more(club, folder):
    def preview(html):
        return re.findall(r'<title>.*|<meta (?:property|name="(?:description|twitter)).*|<link rel="canonical.*', html)

    ruling = club.entry("on a wagon")["id"]
    (pinned,) = folder.glob(f"r/{ruling}@*/index.html")
    bare, full = pinned.read_text("utf-8"), file_at(folder, f"/r/{ruling}").read_text("utf-8")
    assert f'<link rel="canonical" href="{PUBLIC}/r/{ruling}/">' in preview(bare)
    assert preview(bare) == preview(full)
    assert len(bare) < len(full) / 2


def test_previews_feeds_and_json_give_the_public_address(club, folder):
    ruling = club.entry("on a wagon")["id"]
    assert f'og:url" content="{PUBLIC}/r/{ruling}/"' in file_at(folder, f"/r/{ruling}").read_text("utf-8")
    assert f'og:image" content="{PUBLIC}/static/icon-512.png"' in file_at(folder, f"/r/{ruling}").read_text("utf-8")
    assert (folder / "static/icon-512.png").exists()
    assert json.loads(file_at(folder, f"/r/{ruling}.json").read_text("utf-8"))["url"] == f"{PUBLIC}/r/{ruling}/"
    assert f'<link href="{PUBLIC}/g/lanternfall/"/>' in file_at(folder, "/g/lanternfall/changes.atom").read_text(
        "utf-8"
    )
    assert 'href="/club/static/site.css"' in (folder / "404.html").read_text("utf-8")


def test_a_link_made_where_only_the_original_was_held_reaches_its_digest(starter, tmp_path):
    starter.ok("site", tmp_path)
    rows = starter.get("/kb/redirects.json", _shape="array", _size="max").json()
    assert rows
    assert all(
        f'data-star="{row["ruling"]}"' in file_at(tmp_path, f"/r/{row['id']}").read_text("utf-8") for row in rows
    )


def test_a_saved_web_page_is_never_served_as_one(library, tmp_path):
    library.drop("tide/faq.php.html", "<h2>Oars</h2><p>Q: Do they float?</p><p>A: Yes.</p><script>alert(1)</script>")
    library.build()
    library.ok("describe", "tide", "faq-php", "--original", "offer")
    library.ok("site", tmp_path / "out")
    holding = [
        path.name for path in (tmp_path / "out").rglob("*.*") if path.is_file() and b"alert(1)" in path.read_bytes()
    ]
    assert holding == ["faq-php.txt"]


def test_a_second_run_removes_its_own_stale_files_and_nobody_elses(library, tmp_path):
    out, source = tmp_path / "out", library.drop("tide/faq.md", faq(("Do oars float?", "Yes.")))
    library.drop("kite/faq.md", faq(("Do kites fly?", "Yes.")))
    library.build()
    library.ok("site", out)
    (out / "CNAME").write_text("example.org")
    for gone in (source.parent, library.sources / "_archive/tide"):  # with its archive, or its links would stay
        shutil.rmtree(gone)
    library.db.unlink()
    library.build()
    library.ok("site", out)
    assert [path.name for path in (out / "g").iterdir() if path.is_dir()] == ["kite"]
    assert (out / "CNAME").exists()
    assert "already holds" in library.fails("site", library.sources)
    assert "must be like https://" in library.fails("site", out, "--public-url", "example.org")


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_two_builds_of_a_library_give_the_same_bytes(club, tmp_path):
    def site(seed):
        sources, db, out = (tmp_path / seed / name for name in ("sources", "kb.db", "out"))
        shutil.copytree(club.sources, sources)
        for command in (["build", "--sources", sources], ["site", out, "--public-url", PUBLIC]):
            environment = {**os.environ, "PYTHONHASHSEED": seed}
            subprocess.run([KB, *command, "--db", db], env=environment, capture_output=True, check=True)
        return files_in(out)

    one, other = site("1"), site("2")
    assert len(one) > 100
    assert [name for name in one | other if one.get(name) != other.get(name)] == []


def test_no_name_begins_with_a_dot_and_the_home_page_still_has_its_json(club, folder):
    assert list(folder.rglob(".*")) == []
    assert json.loads((folder / "index.json").read_bytes()).keys() == club.get("/.json").json().keys()


def test_a_folder_from_the_last_release_is_updated(library, tmp_path):
    out, names = tmp_path / "out", [".json", ".nojekyll", "g/kite/index.html", "index.html"]
    earlier = {
        **dict.fromkeys(names, "stale"),
        ".rulings-site": "\n".join(names),
        ".rulings-site.games": json.dumps({"kite": {"made_from": "0f", "names": ["g/kite/index.html"]}}),
        ".rulings-site.lock": "",
        "notes.txt": "mine",
    }
    for name, text in earlier.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_text(text)
    library.add(faq(("Do oars float?", "Yes.")))
    library.build()
    library.ok("site", out)
    library.ok("site", out)
    library.ok("site", tmp_path / "fresh")
    assert files_in(out) == {**files_in(tmp_path / "fresh"), ".nojekyll": b"stale", "notes.txt": b"mine"}


@pytest.mark.parametrize(
    ("limit", "warning"),
    [
        ("_PAGES_BYTES", "GitHub Pages allows"),
        ("_CLOUDFLARE_FILES", "Cloudflare's free plan allows"),
        ("_CLOUDFLARE_FILE_BYTES", "MiB a file"),
    ],
)
def test_it_warns_of_a_hosts_limit_even_if_nothing_changed(library, tmp_path, monkeypatch, limit, warning):
    library.add(faq(("Do oars float?", "Yes.")))
    library.build()
    assert library.ok("site", tmp_path / "out", "--public-url", PUBLIC).stderr.count("Warning") == 0
    monkeypatch.setattr(host_limits, limit, 10)
    said = library.ok("site", tmp_path / "out", "--public-url", PUBLIC).stderr
    assert (said.count("Warning"), warning in " ".join(said.split())) == (1, True)


def test_it_warns_of_a_name_that_would_be_dropped():
    (warning,) = host_limits.warnings({"index.html": 1, "g/tide/rule/.5/index.html": 1})
    assert "will drop g/tide/rule/.5/index.html" in warning


def test_an_empty_library_makes_a_site_that_says_so(library, tmp_path):
    library.build()
    library.ok("site", tmp_path / "out")
    assert "This library is empty" in (tmp_path / "out/index.html").read_text("utf-8")


def test_an_event_with_no_cut_off_has_its_own_pages_only_where_house_rulings_are(library, tmp_path):
    library.add(faq(("Do oars float?", "Yes."), heading="Oars") + faq(("Do sails rot?", "No."), heading="Sails"))
    call = "rulings: [{text: Oars sink., date: 2026-01-01, about: Oars}]"
    library.drop("gala.event.yml", f"format: 1\nname: Gala\ngame: tide\nedition: 1\n{call}\n")
    library.drop("fair.event.yml", "format: 1\nname: Fair\ngame: tide\nedition: 1\n")
    library.build()
    library.ok("site", tmp_path / "out")
    oars, sails = (file_at(tmp_path / "out", f"/s/tide-topic-{name}").read_text("utf-8") for name in ("oars", "sails"))
    variants = json.loads(unescape(re.search(r'data-variants="([^"]*)"', oars)[1]))
    assert "Oars sink" not in file_at(tmp_path / "out", variants["1/fair"]).read_text("utf-8")
    assert "data-variants" not in sails


def test_a_build_remakes_only_the_copies_of_games_that_changed(library, tmp_path):
    www = tmp_path / "www"

    def publish(game, *pairs):
        library.drop(f"{game}/faq.md", faq(*pairs))
        library.build()
        library.ok("site", www)

    def state(game):
        served = json.loads(library.copy(game))
        assert served["version"] == library.get(f"/offline/{game}.json").json()["version"]
        return served, (www / f"offline/{game}/copy.json").stat().st_mtime_ns

    publish("tide", ("Do oars float?", "Yes."))
    publish("kite", ("Do kites fly?", "Yes."))
    tide, kite = state("tide"), state("kite")
    publish("kite", ("Do kites fly?", "Yes."), ("Do kites sink?", "Never."))
    assert state("tide") == tide
    assert state("kite")[0]["version"] != kite[0]["version"]
    assert b"Do kites sink?" in copy_in(www / "offline/kite")
    (www / "g/tide/index.html").unlink()
    library.ok("site", www)
    assert (www / "g/tide/index.html").exists()
