"""Write the files of a new repository, for `kb init`."""

import re
import sys
from pathlib import Path

from kb.errors import KbError
from kb.library.addresses import without_secrets
from kb.library.changes import all_or_nothing
from kb.starting.pins import constraints
from kb.starting.wheel import installed_wheel

WARNING = (
    "A public repository publishes the documents in it, with every earlier version, and the site offers them too.\n"
    "A document stays its publisher's: add only what you may publish."
)
WORKFLOW = ".github/workflows/publish.yml"
_TEMPLATES = {
    WORKFLOW: "publish.yml",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
    "README.md": "repository.md",
    "sources/README.md": "sources.md",  # git keeps no empty folder
}
_INSTALLABLE = re.compile(r"(?:git\+)?https://[^\s/\[\]]+/\S+")
_WHEEL_NAME = re.compile(r"rulings_kb-[\w.+!-]+\.whl")


def create(folder: Path, install_from: str | None) -> list[str]:
    """Write the files, and return their names. If any of them is already there, none is written."""
    files = {name: _template(template) for name, template in _TEMPLATES.items()}
    files |= _installation(install_from)
    files["constraints.txt"] = constraints("rulings-kb")
    if taken := [name for name in files if _is_taken(folder, name)]:
        raise KbError(f"{folder} already has {', '.join(taken)}. Nothing was written: name a new folder.")
    with all_or_nothing(folder) as changes:
        for name, content in files.items():
            changes.write(folder / name, content)
    return list(files)


def _template(name: str) -> bytes:
    text = (Path(__file__).with_name("templates") / name).read_text("utf-8")
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return text.replace("@PYTHON@", python).replace("@WARNING@", WARNING).encode()


def _is_taken(folder: Path, name: str) -> bool:
    path = folder / name
    is_blocked = any((folder / parent).is_file() for parent in Path(name).parents)
    return is_blocked or path.exists() or path.is_symlink()


def _installation(install_from: str | None) -> dict[str, bytes]:
    """The files that tell the workflow where to get the program.

    The program is in no package index, so its bare name would install whatever a stranger had put there.
    """
    if install_from and _INSTALLABLE.fullmatch(install_from):
        if without_secrets(install_from) != install_from:
            raise KbError("--install-from: the address has a password or token, which the repository would publish.")
        return {"requirements.txt": _requirements(f"rulings-kb @ {install_from}")}
    if not install_from:
        name, content = installed_wheel()
    elif _WHEEL_NAME.fullmatch(Path(install_from).name):
        name, content = Path(install_from).name, Path(install_from).read_bytes()
    else:
        raise KbError("--install-from: give a wheel of rulings-kb, or an address that begins git+https:// or https://.")
    return {"requirements.txt": _requirements(f"./vendor/{name}"), f"vendor/{name}": content}


def _requirements(line: str) -> bytes:
    advice = "# Keep this a file or an address. A package of this name in an index is somebody else's."
    return f"{advice}\n{line}\n".encode()
