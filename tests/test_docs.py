"""The manual matches the product."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import httpx
from click.testing import CliRunner

import kb
from kb.cli import main
from kb.web.copies import saving
from kb.web.hosting import team_pages
from kb.web.routes import ROUTES
from tests.driver import HARBOUR, KB, ROOT, faq

INTERFACE = (ROOT / "docs/interface.md").read_text("utf-8")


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


def manual(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", manual(page), re.DOTALL)[1]


def serves(program, *args):
    """Whether this command, on a free port, gives the site."""
    with subprocess.Popen(
        [Path(KB).with_name(program), *args, "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://127\S+\d", line)))
            return "Tidewater" in httpx.get(f"{address}/g/tidewater", trust_env=False).text
        finally:
            server.terminate()


def test_the_manuals_commands_and_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "metadata.yml", tmp_path)
    shutil.copytree(HARBOUR, tmp_path / HARBOUR.relative_to(ROOT))
    (tmp_path / "faq.md").write_text(faq(("Do oars float?", "Yes.")))
    (tmp_path / "faq-new.md").write_text(faq(("Do oars float?", "No.")))
    said = ""
    for page in sorted(path.name for path in (ROOT / "docs").glob("*.md")):
        if page == "events.md":
            (tmp_path / "sources/spring.event.yml").write_text(example(page, "yaml"))
        for program, *args in map(shlex.split, re.findall(r"^\$ (.*)", manual(page), re.MULTILINE)):
            if program == "datasette" or args[0] == "serve":
                assert serves(program, *args), args
            else:
                result = CliRunner().invoke(main, args)
                assert result.exit_code == 0, result.output
                said += result.stdout
    assert all(
        words in said for words in ("The answer flipped", "The edge is a cliff", "files to public", "four crates")
    )
    exec(example("python.md", "python"), {})
    assert capsys.readouterr().out.endswith("Do oars float?\nNo.\n")


def test_the_python_interface_is_documented():
    public = [*kb.__all__, *(name for name in vars(kb.Rulings) if not name.startswith("_"))]
    assert [name for name in public if f"| `{name}" not in manual("python.md")] == []


def test_every_link_between_pages_leads_to_a_page_and_a_heading():
    for page in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")):
        for name, anchor in re.findall(r"\]\(([\w/]+\.md)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text("utf-8"), re.MULTILINE)
            assert anchor in ("", *(heading.lower().replace(" ", "-") for heading in headings)), (page.name, anchor)
