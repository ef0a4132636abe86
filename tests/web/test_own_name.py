"""The site's name, logo, colour, welcome and footer."""

import io
import json
import random

import pytest
from PIL import Image

from kb.model.colours import check_colour, contrast, dark_shades
from tests.desk import Club
from tests.driver import Scratch, faq, ready

SETTINGS = """format: 1
name: Tide <b>& Co
logo: art/logo.png
colour: "#1A5E3A"
welcome: Ahoy, <i>judges</i>.
links: [{label: Forum, address: "https://forum.example/a'b"}, {label: Lost, address: /g/no/such/page/here}]
credits: Made by <script>us</script>.
"""
NAME = "Tide &lt;b&gt;&amp; Co"


def png(colour="red", size=(300, 200)):
    written = io.BytesIO()
    Image.new("RGB", size, colour).save(written, "PNG")
    return written.getvalue()


def pixel(content, at):
    return Image.open(io.BytesIO(content)).convert("RGB").getpixel(at)


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    scratch = Scratch(tmp_path_factory.mktemp("named"))
    scratch.add_harbour()
    scratch.drop("site.yml", SETTINGS)
    scratch.drop("art/logo.png", png() + b"SECRET")
    scratch.build()
    return scratch


def test_the_name_is_everywhere_and_all_text_stays_text(named):
    for path in ("/", "/search?q=barge", "/g/harbour/card", "/kb", "/kb/entries"):
        html = named.get(path).text
        assert f"{NAME}</title>" in html, path
        assert "Made by &lt;script&gt;us" in html, path
        assert "https://forum.example/a&#39;b" in html, path
        assert "theme.css" in html, path
    assert f'og:site_name" content="{NAME}"' in named.get("/g/harbour").text
    assert 'og:description" content="Ahoy, &lt;i&gt;judges' in named.get("/").text
    assert f"<name>{NAME}</name>" in named.get("/g/harbour/changes.atom").text
    assert f"<ShortName>{NAME}</ShortName>" in named.get("/opensearch.xml").text
    app = named.get("/manifest.webmanifest").json()
    assert (app["name"], app["theme_color"]) == ("Tide <b>& Co", "#1a5e3a")


def test_the_icons_are_made_afresh_from_the_logo(named):
    icon = named.get("/static/icon-512.png").content
    assert (pixel(icon, (256, 256)), pixel(icon, (5, 5))) == ((255, 0, 0), (0x1A, 0x5E, 0x3A))
    assert b"SECRET" not in named.db.read_bytes()


def test_a_site_of_one_game_opens_on_that_game(named):
    for path in ("/", "/g/harbour"):
        assert all(words in named.page(path) for words in ("Harbour", "Cards", "All its contents", "Latest rulings"))
    assert "Ahoy, <i>judges</i>." in named.page("/")


def test_a_saved_copy_has_the_colour(named):
    assert "/static/theme.css" in json.loads(named.copy("harbour"))["pages"]


def test_a_new_name_or_logo_is_a_new_version_of_a_saved_copy(library):
    library.add(faq(("Do oars float?", "Yes.")))
    versions = set()
    for name, colour in (("One", "red"), ("Two", "red"), ("Two", "blue")):
        library.drop("site.yml", f"format: 1\nname: {name}\nlogo: logo.png\n")
        library.drop("logo.png", png(colour))
        library.build()
        versions.add(library.get("/offline/tide.json").json()["version"])
    assert len(versions) == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('colour: "#ffee00"', "too light to read"),
        ("colour: reddish", "must be hexadecimal"),
        ("colour: #112233", "quotation marks"),
        ("links: [{label: A, address: 'javascript:alert(1)'}]", "must begin with https://"),
        ("links: [{label: A, address: //other.example}]", "must begin with https://"),
        ("picture_hosts: ['a.example; script-src *']", "a host's name alone"),
        ("logo: ../outside.png", "no such file inside the library"),
        ("logo: drawing.svg", "not a whole PNG"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(library, line, cause):
    library.add(faq(("Do oars float?", "Yes.")))
    (library.root / "outside.png").write_bytes(png())
    library.drop("drawing.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")
    library.drop("site.yml", f"format: 1\n{line}\n")
    assert cause in library.fails("build")
    assert "float" in library.page("/search", q="oars")


def test_every_colour_is_readable_by_day_and_night_or_its_suggestion_is():
    numbers = random.Random(1)
    for typed in ("#000", "fff", *(f"#{numbers.randrange(1 << 24):06x}" for _ in range(100))):
        try:
            colour = check_colour(typed)
        except ValueError as error:
            colour = check_colour(str(error).split()[-1])
        dark = dark_shades(colour)
        pairs = [(colour, "#ffffff"), (colour, "#f3f3f8"), (dark.bar, "#ffffff"), (dark.accent, "#20202b")]
        assert min(contrast(*pair) for pair in pairs) >= 4.5


def test_the_owner_changes_it_all_on_the_settings_page(tmp_path):
    with Club(tmp_path).running() as club:
        owner = club.person("Olga")

        def upload(content):
            owner.open("/desk/settings")
            address, fields = owner.form("Upload the logo")
            return owner.post(address, data=fields, files={"logo": ("logo.png", content)})

        owner.open("/desk/settings")
        assert owner.press("Change the site", site_name="Quay", colour="#ff0").status_code == 400
        assert "too light to read" in owner.sees
        assert owner.press("Change the site", colour="#036", links="Write to us mailto:a@b.example").status_code == 200
        assert owner.press("Save", name="Committee").status_code == 200
        assert "not a whole PNG" in upload(b"<svg/>").text
        assert upload(png("blue") + bytes(400_000)).status_code == 200
        assert pixel(owner.get("/static/icon-192.png").content, (96, 96)) == (0, 0, 255)
        home = owner.get("/").text
        assert all(words in home for words in ("<title>Quay</title>", ">Write to us</a>", "theme.css?003366"))
        owner.open("/desk/settings")
        owner.press("Remove the logo")
        assert not (club.sources / "site-logo.png").exists()
        assert "icon.svg" in owner.get("/").text
        editor = club.person("Edna", "editor")
        assert editor.post("/desk/settings", files={"logo": ("logo.png", bytes(400_000))}).status_code == 413


def test_a_static_site_has_the_name_the_colour_and_the_logo(named, phone):
    with named.hosted("static") as address:
        page = ready(phone(address, "search/?q=barge"))
        assert page.title() == "barge – Tide <b>& Co"
        assert page.evaluate("getComputedStyle(document.querySelector('header')).backgroundColor") == "rgb(26, 94, 58)"
        assert page.get_by_role("link", name="Lost").evaluate("link => link.href") == f"{address}/g/no/such/page/here"
    assert pixel((named.root / "www/club/static/icon-192.png").read_bytes(), (96, 96)) == (255, 0, 0)
