"""The manual matches the product."""

import re
import shlex

from click.testing import CliRunner

from kb.cli import main
from kb.web.routes import ROUTES
from tests.driver import ROOT, faq

INTERFACE = (ROOT / "docs/interface.md").read_text("utf-8")


def test_every_command_and_option_is_documented():
    for name, command in main.commands.items():
        (row,) = [line for line in INTERFACE.splitlines() if line.startswith(f"| `kb {name}")]
        options = {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
        assert set(re.findall(r"`(--[\w-]+)`", row)) == options


def test_every_route_and_entry_field_is_documented(lanternfall):
    examples = [re.sub(r"[A-Z]+", "1", path) for path in re.findall(r"`(/[^`]*)`", INTERFACE)]
    assert [pattern for pattern, _ in ROUTES if not any(re.match(pattern, path) for path in examples)] == []
    assert [field for field in lanternfall.search("dogged")["results"][0] if f"`{field}`" not in INTERFACE] == []


def test_the_manuals_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "faq.md").write_text(faq(("Do oars float?", "Yes.")))
    (tmp_path / "faq-new.md").write_text(faq(("Do oars float?", "No.")))
    commands = re.findall(r"^\$ kb (.*)", (ROOT / "docs/documents.md").read_text("utf-8"), re.MULTILINE)
    results = [CliRunner().invoke(main, shlex.split(command)) for command in commands]
    assert [result.exit_code for result in results] == [0] * len(commands)
    assert "The answer flipped" in "".join(result.stdout for result in results)
