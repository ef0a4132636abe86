"""The manual matches the product."""

import re
import shlex
import shutil
import subprocess
from contextlib import chdir
from pathlib import Path
from textwrap import dedent

import httpx
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import kb
from kb.cli import main
from kb.web.copies import saving
from kb.web.discord.settings import read_settings
from kb.web.hosting import team_pages
from kb.web.routes import ROUTES
from tests.driver import HARBOUR, KB, ROOT

DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md")])
INTERFACE = (DOCS / "interface.md").read_text("utf-8")
TASK_PAGES = [page for page in PAGES if page.parent.parent == DOCS and page.parent.name != "reference"]

HARBOUR_PAGE, FAQ_PAGE = "volunteer/add-a-whole-game.md", "volunteer/add-a-document.md"
# Every example starts from Harbour. These also need the examples of other pages.
NEEDS = {
    "head-judge/lead-a-team.md": ["head-judge/set-up-an-event.md"],
    "reference/corrections.md": [FAQ_PAGE],
    "reference/library.md": [FAQ_PAGE, "volunteer/add-a-new-version.md"],
    "volunteer/add-a-new-version.md": [FAQ_PAGE],
}


def commands_of(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_of(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_command_and_option_is_documented():
    for name, command in commands_of(main):
        (row,) = [line for line in INTERFACE.splitlines() if line.startswith(f"| `kb {name}")]
        options = {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
        assert set(re.findall(r"`(--[\w-]+)`", row)) == options


def test_every_route_and_entry_field_is_documented(lanternfall):
    examples = [re.sub(r"[A-Z]+", "1", path) for path in re.findall(r"`(/[^`]*)`", INTERFACE)]
    assert [
        pattern
        for pattern, _ in (*ROUTES, *saving.ROUTES, *team_pages.ROUTES)
        if not any(re.match(pattern, path) for path in examples)
    ] == []
    assert [field for field in lanternfall.search("dogged")["results"][0] if f"`{field}`" not in INTERFACE] == []


def test_the_python_interface_is_documented():
    public = [*kb.__all__, *(name for name in vars(kb.Rulings) if not name.startswith("_"))]
    assert [name for name in public if f"| `{name}" not in manual("python.md")] == []


def manual(page):
    return (DOCS / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", manual(page), re.DOTALL)


def serves(program, *args):
    """Whether this command, on a free port, gives the site."""
    with subprocess.Popen(
        [Path(KB).with_name(program), *args, "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://127\S+\d", line)))
            return "Harbour" in httpx.get(f"{address}/g/harbour", trust_env=False, timeout=60).text
        finally:
            server.terminate()


def save_files(page):
    """Write each file that the page tells the reader to save."""
    for name, content in re.findall(r"as `([^`]+)`:\n\n```\w+\n(.*?)```", manual(page), re.DOTALL):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, "utf-8")


def run_example(page):
    """Run each `$` command on the page. It must print every line that the page shows under it."""
    save_files(page)
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        program, *args = shlex.split(command)
        if program == "datasette" or args[0] == "serve":
            assert serves(program, *args), command
            continue
        result = CliRunner().invoke(main, args)
        assert result.exit_code == 0, result.output
        printed = [line.strip() for line in result.stdout.splitlines()]
        assert [line for line in shown if line not in printed] == [], result.output


@pytest.fixture(scope="module")
def clone_with_harbour(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    shutil.copy(ROOT / "metadata.yml", folder)
    shutil.copytree(HARBOUR, folder / HARBOUR.relative_to(ROOT))
    with chdir(folder):
        run_example(HARBOUR_PAGE)
    return folder


@pytest.fixture
def _in_a_clone(clone_with_harbour, tmp_path, monkeypatch):
    shutil.copytree(clone_with_harbour, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def pages_with_commands():
    names = (page.relative_to(DOCS).as_posix() for page in sorted(DOCS.rglob("*.md")))
    return [name for name in names if blocks(name, "console") and name != HARBOUR_PAGE]


@pytest.mark.usefixtures("_in_a_clone")
@pytest.mark.parametrize("page", pages_with_commands())
def test_a_pages_commands_print_what_it_shows(page):
    for name in (*NEEDS.get(page, ()), page):
        run_example(name)


@pytest.mark.usefixtures("_in_a_clone")
def test_the_json_and_csv_examples_give_rulings_on_their_cards():
    run_example("volunteer/add-a-rulings-file.md")
    entries = [entry for entry in kb.Rulings().entries() if entry["document"] in ("rulings.json", "rulings.csv")]
    found = {
        entry["answer"] or entry["text"]: (entry["date"], [subject["name"] for subject in entry["subjects"]])
        for entry in entries
        if entry["document_title"] != "Card rulings"
    }
    assert found == {
        "No. A ship in harbour is safe.": ("2026-03-02", ["Rowing Boat"]),
        "A ferry that sinks loses its passengers.": ("2026-04-10", ["Dawn Ferry", "The Deep"]),
        "No. It is too light.": ("2026-06-16", ["Rowing Boat", "The Deep"]),
        "Yes.": ("2026-07-01", ["Harbour Light"]),
    }
    assert any("Spring newsletter" in (entry["citation"] or "") for entry in entries)
    assert {entry["authority"] for entry in entries if entry["document"] == "rulings.csv"} == {"community"}


@pytest.mark.usefixtures("_in_a_clone")
def test_the_example_to_fix_is_misread_as_its_page_says():
    save_files("volunteer/fix-a-document.md")
    assert "1 question, 1 clarification" in CliRunner().invoke(main, ["check", "docks.md"]).stdout


@pytest.mark.usefixtures("_in_a_clone")
def test_the_python_example_runs(capsys):
    run_example(FAQ_PAGE)
    exec(blocks("python.md", "python")[0], {})
    assert capsys.readouterr().out.endswith("Do oars float?\nYes.\n")


def test_the_discord_example_is_a_settings_file(tmp_path):
    example = dedent(blocks("programmer/set-up-discord.md", "yaml")[0])
    (tmp_path / "discord.yml").write_text(example.replace("PUBLIC_KEY", "ab" * 32))
    settings = read_settings(tmp_path / "discord.yml")
    assert (settings.playing("123456789012345678").game, settings.playing(None).edition) == ("dark-age", "3.5")


def test_all_that_kb_init_writes_is_documented(tmp_path):
    assert CliRunner().invoke(main, ["init", str(tmp_path / "club")]).exit_code == 0
    names = [path.name for path in (tmp_path / "club").iterdir()]
    assert [name for name in names if f"`{name}" not in manual("reference/hosting.md")] == []


def inline_tokens(page, *types):
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    return [child for token in tokens for child in token.children or () if child.type in types]


def links_on(page):
    """The file and anchor of each link or picture that stays inside the project."""
    addresses = [token.attrGet("href") or token.attrGet("src") for token in inline_tokens(page, "link_open", "image")]
    parts = [address.partition("#") for address in addresses if "://" not in address]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links_on(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_every_page_is_in_the_index_or_the_readme():
    listed = {target for page in (DOCS / "README.md", ROOT / "README.md") for target, _ in links_on(page)}
    assert [page for page in DOCS.rglob("*.md") if page not in listed] == []


def test_every_picture_is_shown_with_a_description():
    shown = {target for page in PAGES for target, _ in links_on(page)}
    assert [picture.name for picture in DOCS.rglob("*.png") if picture not in shown] == []
    assert all(image.content for page in PAGES for image in inline_tokens(page, "image"))


def test_the_task_pages_name_buttons_that_the_site_has():
    """On those pages, bold type is only for the site's own words."""
    files = [path for path in (ROOT / "kb").rglob("*") if path.suffix in (".html", ".js", ".py")]
    source = "".join(path.read_text("utf-8") for path in files)
    source = re.sub(r'<span class="hidden">.*?</span>', "", source)  # words for screen readers
    prose = "".join(re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL) for page in TASK_PAGES)
    labels = re.findall(r"\*\*(.+?)\*\*", prose)
    assert labels
    assert [label for label in labels if label not in source] == []
