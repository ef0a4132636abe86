"""Take the manual's pictures, by doing its examples in a browser: `python -m docs.screenshots`.

Only the starter library and the tests' invented game are shown. The first picture needs the embedding model.
"""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from io import BytesIO
from pathlib import Path

from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import Browser, Page

from benchmarks import chromium
from kb.cli import main
from kb.library.folder import STARTER

DOCS = Path(__file__).resolve().parent
PHONE, DESKTOP, GAP = (360, 760), (1000, 700), 12  # pixels


def kb(command: str) -> str:
    result = CliRunner().invoke(main, shlex.split(command))
    if result.exit_code:
        raise SystemExit(result.output)
    return result.stdout.strip()


def save_files(name: str) -> None:
    """Write each file that this page tells the reader to save."""
    for path, content in re.findall(r"as `([^`]+)`:\n\n```\w+\n(.*?)```", (DOCS / name).read_text("utf-8"), re.S):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(content, "utf-8")


def run_example(name: str) -> None:
    save_files(name)
    for command in re.findall(r"^\$ kb (.*)", (DOCS / name).read_text("utf-8"), re.MULTILINE):
        kb(command)


def shot(page: Page, path: str = "", top: str = "") -> Image.Image:
    """Open `path` if there is one, and scroll the element `top` to the top of the screen."""
    if path:
        page.goto(path)
    page.wait_for_timeout(1500)  # for scripts that fill in the page
    if top:
        page.locator(top).first.evaluate("element => scrollBy(0, element.getBoundingClientRect().top - 12)")
    return Image.open(BytesIO(page.screenshot()))


def keep(name: str, *shots: Image.Image) -> None:
    """Save the shots side by side, with few colours so that the file stays small."""
    width, height = shots[0].size
    sheet = Image.new("RGB", ((width + GAP) * len(shots) + GAP, height + 2 * GAP), "#d5d5df")
    for number, image in enumerate(shots):
        sheet.paste(image, (GAP + (width + GAP) * number, GAP))
    sheet.quantize(128, Image.Quantize.FASTOCTREE).save(DOCS / "pictures" / f"{name}.png", optimize=True)


def press(page: Page, words: str) -> None:
    page.locator("main").locator("a, button, summary").filter(has_text=words, visible=True).first.click()
    page.wait_for_load_state()


def fill(page: Page, **fields: str) -> None:
    for name, value in fields.items():
        field = page.locator(f"main [name={name}]:visible").first
        if name == "play":
            field.select_option(value)
        else:
            field.fill(value)


def window(browser: Browser, site: str, size: tuple[int, int] = PHONE, is_editor: bool = False) -> Page:
    """With --edit, a request that says that it came through a proxy is treated as a visitor's."""
    page = browser.new_page(base_url=site, extra_http_headers={} if is_editor else {"Via": "1.1 proxy"}, locale="en-GB")
    page.set_viewport_size({"width": size[0], "height": size[1]})
    return page


@contextmanager
def serving(*options: str) -> Iterator[str]:
    command = [str(Path(sys.executable).with_name("kb")), "serve", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr or () if (found := re.search(r"http://\S+\d", line)))
        finally:
            server.terminate()


def upload(page: Page, file: str, title: str) -> None:
    page.goto("/edit")
    page.set_input_files("[name=file]", file)
    press(page, "Read the file")
    fill(page, game="Harbour", edition="1", title=title)
    page.check("[name=authority][value=official]")
    press(page, "Continue")
    page.check("[name=place][value=add]")
    press(page, "Show the preview")


def judges_pictures(phone: Page) -> None:
    found = shot(phone, "/search?q=does+a+mutagenic+roll+reveal+a+scout&game=confrontation&edition=2")
    press(phone, "Show the players")
    keep("find", found, shot(phone))
    card = shot(phone, "/s/harbour-card-salt-barge")
    keep("overview", found, card, shot(phone, "/diff/confrontation/2...3.5", "h1"))
    keep("game", shot(phone, "/g/harbour"), card, shot(phone, "/g/harbour/rule/1.2.2"))

    phone.goto("/briefing")
    fill(phone, play="harbour/1", a_list="3x Salt Barge\nMirabel", b_list="2x Dawn Ferry")
    press(phone, "Check the lists")
    checked = shot(phone, top="fieldset")
    press(phone, "Make the briefing")
    keep("briefing", checked, shot(phone, top="h2:visible"))

    phone.goto("/g/harbour")
    press(phone, "for offline")
    phone.get_by_role("button", name="Remove").wait_for()
    saved = shot(phone)
    phone.context.set_offline(True)
    phone.goto("/search?q=salt+barge&game=harbour")
    phone.get_by_text("four crates").first.wait_for()
    keep("offline", saved, shot(phone))


def volunteers_pictures(desktop: Page, phone: Page) -> None:
    for name in ("add-a-document", "add-a-rulings-file", "fix-a-document"):
        save_files(f"volunteer/{name}.md")
    upload(desktop, "faq.md", "FAQ")
    keep("preview", shot(desktop, top="h1"))
    upload(desktop, "rulings.csv", "Forum rulings")
    keep("fields", shot(desktop, top="#fields"))
    upload(desktop, "docks.md", "Docks")
    desktop.get_by_role("link", name=re.compile("Fix.*Whether a dock")).first.click()
    keep("fix", shot(desktop, top="h1"))
    press(desktop, "Make it a question")
    desktop.get_by_text("2 questions.").wait_for()

    for name in ("add-a-document", "add-a-new-version", "add-a-ban-list"):
        run_example(f"volunteer/{name}.md")
    desktop.goto("/diff/harbour/1@1...1@2")
    desktop.locator("summary", has_text="Boats").click(position={"x": 4, "y": 12})
    keep("diff", shot(desktop))
    keep("bans", shot(phone, "/search?q=is+The+Deep+banned&game=harbour"), shot(phone, "/g/harbour/format/open"))


def events_pictures(head: Page, judge: Page, site: str) -> None:
    run_example("head-judge/set-up-an-event.md")
    keep("event", shot(judge, "/e/harbour/spring", "h1"), shot(judge, "/e/harbour/spring/poster", "h1"))
    kb(f"team open harbour/spring --public-url {site}")
    head.goto("/e/harbour/spring/team")
    fill(head, name="Jo")
    press(head, "Show their QR code")
    invitation = shot(head, top="h1")

    judge.goto(head.locator("textarea[readonly]").input_value())
    press(judge, "Sign in as")
    judge.goto("/search?q=can+a+ship+sail+backwards+into+a+dock")
    press(judge, "Record a call")
    fill(judge, answer="No. It must turn first.", table="7", round="2")
    form = shot(judge, top="details.recording")
    press(judge, "Record the call")
    judge.wait_for_timeout(2000)
    keep("call", form, shot(judge, "/search?q=sail+backwards+into+dock"))
    keep("team", invitation, shot(head, "/e/harbour/spring/log", "h1"))


def rules_teams_pictures(desktop: Page, editor: Page, player: Page) -> None:
    desktop.goto("/desk/settings")
    fill(desktop, name="Harbour Committee")
    desktop.check("[name=asking]")
    press(desktop, "Save")
    desktop.set_viewport_size({"width": 1000, "height": 1000})
    desktop.goto("/desk/new")
    question, answer = "May a ferry tow a boat through fog?", "No. It must **anchor** until the fog lifts."
    fill(desktop, play="harbour/1", question=question, answer=answer, about="Dawn Ferry; Rowing Boat", rules="2.1.1")
    desktop.locator("h1").click()
    keep("ruling", shot(desktop, top="h1"))
    press(desktop, "Publish")
    desktop.locator(".notice.done").wait_for()

    player.goto("/search?q=can+mirabel+make+my+barge+go+faster&game=harbour")
    press(player, "Ask the rules team")
    press(player, "Send the question")
    editor.goto("/desk/questions")
    editor.locator("[name=ruling]").first.check()
    queue = shot(editor, top="h1")
    press(editor, "Answer with that ruling")
    keep("questions", queue, shot(player, player.url))


def other_pictures(page: Page, site: str) -> None:
    html = (DOCS / "programmer/use-on-another-site.md").read_text("utf-8").split("```")[1].removeprefix("html")
    Path("blog").mkdir()
    Path("blog/index.html").write_text("<!doctype html>" + html.replace("https://club.example/rulings", site))
    with chromium.hosting(Path("blog").resolve()) as blog:
        page.goto(blog)
        page.wait_for_timeout(3000)  # until the frame has its height
        page.get_by_role("link", name="Salt Barge").hover()
        page.get_by_text("Close").wait_for()
        keep("embed", shot(page))
    run_example("volunteer/name-your-site.md")
    page.set_viewport_size({"width": 1000, "height": 480})
    keep("name", shot(page, "/"))


def take_pictures() -> None:
    for pattern in ("*/*.yml", "*/ledger/*.tsv", "*/digest/*.digest.md"):  # nothing that was added to this clone
        for path in STARTER.glob(pattern):
            copy = "sources" / path.relative_to(STARTER)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    shutil.copytree(DOCS.parent / "tests/fixtures/harbour", "tests/fixtures/harbour")
    run_example("volunteer/add-a-whole-game.md")

    with chromium.launched() as browser:
        with serving("--edit") as site:
            desktop, editor = window(browser, site, DESKTOP, is_editor=True), window(browser, site, is_editor=True)
            judges_pictures(window(browser, site))
            volunteers_pictures(desktop, window(browser, site))
            events_pictures(editor, window(browser, site), site)
            rules_teams_pictures(desktop, editor, window(browser, site))
        with serving() as site:  # with --edit, no other site may read the JSON
            other_pictures(browser.new_page(base_url=site, viewport={"width": 1000, "height": 760}), site)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        take_pictures()
