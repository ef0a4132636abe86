"""The page that other sites may frame, and oEmbed."""

import json
import re
from html import unescape

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.driver import copy_in, words_of
from tests.web.embedding.conftest import NASTY, PUBLIC


def framed(library, page, headers=None, **parameters):
    return library.get("/embed/", headers, of=page, **parameters)


def said(library, page, **parameters):
    return words_of(framed(library, page, **parameters).raise_for_status().text)


def test_a_frame_has_every_warning_and_source_of_its_rulings_page(port):
    entries = [entry for entry in port.entries() if entry["game"] == "harbour"]
    pins = {
        f"{e['id']}@{row['pin']}"
        for e in entries
        if e["section"] == ["Boats"]
        for row in port.ruling(e["id"])["history"]
    }
    seen = ""
    for address in {entry["id"] for entry in entries} | pins:
        page, frame = LexborHTMLParser(port.get(f"/r/{address}").text), said(port, f"/r/{address}")
        warnings = page.css("main > .notice, .shown :is(.notice, .tag, .caveat, .house-mark, .source, summary)")
        assert warnings
        assert [text for node in warnings if (text := words_of(node.html)) not in frame] == [], address
        seen += frame
    expected = ["Withdrawn.", "Superseded.", "Coming.", "This changes on 1 January 2099", "Replaced by a ruling of"]
    expected += ["As amended", "House ruling, not official", "Overridden at Cup only", "Departs from the official text"]
    assert [words for words in expected if words not in seen] == []


def test_a_card_a_rule_and_a_pinned_text(port):
    card = said(port, "/s/harbour-card-salt-barge")
    assert all(words in card for words in ("four crates", "As amended", "Harbour 1 · Cards", "Its rulings 2"))
    assert "Can Mirabel" not in card
    assert "Both move at the speed of the slower" in said(port, "/g/harbour/rule/2.1.1")
    oars = port.entry("oars float", version="2")["id"]
    assert "Do oars float? Yes." in said(port, f"/r/{oars}@1")
    assert "Do oars float? Yes." in said(port, f"/r/{oars}", as_of="2026-01-02")
    assert "Do oars float? No." in said(port, f"/r/{oars}/")


@pytest.mark.parametrize("page", ["/r/harbour-pier", "/s/harbour-card-salt-barge", "/s/lanternfall-skill-dogged"])
def test_it_is_the_same_for_everyone_writes_nothing_and_its_links_leave_it(port, page):
    reply = framed(port, page)
    at_event = framed(port, page, {"cookie": "playing=harbour%2F1%2Fcup; ds_actor=x"}, event="harbour/cup")
    assert (at_event.text, "set-cookie" in at_event.headers) == (reply.text, False)
    assert at_event.headers["cache-control"].startswith("public")
    frame = LexborHTMLParser(reply.text)
    assert frame.css("form, button, input, textarea, select, header.site, a[href^='#'], a[target]") == []
    assert frame.css_first("base").attributes == {"target": "_blank"}
    assert frame.css_first("footer a").attributes["href"] == page


@pytest.mark.parametrize(
    "page", ["", "/", "/desk", "/r/nothing", "/r/../desk", "https://example.org/r/x", f"/s/{NASTY}"]
)
def test_nothing_else_can_be_put_in_it_and_it_says_so(port, page):
    reply = framed(port, page)
    assert (reply.status_code, "x-frame-options" in reply.headers) == (404, False)
    assert len(LexborHTMLParser(reply.text).css("main *")) == 1


@pytest.mark.parametrize("page", ["/r/harbour-pier", "/s/harbour-card-salt-barge"])
def test_oembed_is_found_from_the_page_on_a_server_and_in_files(public, public_files, page):
    discovery = r'<link rel="alternate" type="application/json\+oembed" href="([^"]+)">'
    html = public.get(page).text
    (address,) = re.findall(discovery, html)
    assert 'og:type" content="article' not in html  # with which Discourse would ignore the frame
    data = public.get(address.removeprefix(PUBLIC)).json()
    assert data == public.get("/oembed.json", url=f"{PUBLIC}{page}#show", format="json").json()
    iframe = LexborHTMLParser(data["html"]).css_first("iframe").attributes
    assert (iframe["src"], int(iframe["height"])) == (f"{PUBLIC}/embed/?of={page}", data["height"])
    assert public.get(iframe["src"].removeprefix(PUBLIC)).status_code == 200
    assert re.findall(discovery, (public_files / page[1:] / "index.html").read_text("utf-8")) == [address]
    assert json.loads((public_files / address.removeprefix(f"{PUBLIC}/")).read_bytes()) == data


def test_oembed_keeps_a_pin_obeys_limits_and_knows_only_this_site(public):
    gull = public.entry("a gull", version="2")["id"]
    data = public.get("/oembed.json", url=f"{PUBLIC}/r/{gull}@1?edition=1", maxwidth=300, maxheight=150).json()
    assert (data["width"], data["height"]) == (300, 150)
    assert f"?of=/r/{gull}@1&edition=1" in unescape(data["html"])
    assert "<img" in data["title"]
    assert "<img" not in data["html"] + framed(public, f"/r/{gull}").text
    elsewhere = ["", f"https://example.com/club/r/{gull}", f"{PUBLIC}x/r/{gull}", f"{PUBLIC}/search", "http://["]
    assert {public.get("/oembed.json", url=url).status_code for url in elsewhere} == {404}
    assert public.get(f"/r/{gull}/oembed.json", format="xml").status_code == 501
    assert public.get(f"/r/{gull}/oembed.json", maxwidth="0").status_code == 400


def test_a_saved_copy_has_none_of_it(public, public_files):
    for copy in (public.copy("harbour"), copy_in(public_files / "offline/harbour")):
        assert b"Salt Barge" in copy
        assert not re.search(rb"json\+oembed|/static/embed/|sitemap", copy)
