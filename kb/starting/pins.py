"""Pin the workflow's dependencies at the versions that are installed here.

The pins are pip constraints, which never cause a package to be installed. So they work on the workflow's Ubuntu even
if this computer runs Windows or macOS.
"""

from importlib.metadata import PackageNotFoundError, distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

_HEADER = "# The versions that the workflow installs. README.md says how to update them."
# The workflow's computer. Its Python has the same minor version as this one.
_UBUNTU = {"os_name": "posix", "sys_platform": "linux", "platform_system": "Linux", "platform_machine": "x86_64"}


def constraints(package: str) -> bytes:
    """The text of a constraints file for all that the package needs on Ubuntu, directly or not."""
    lines = {}
    waiting, seen = _requirements(package, ""), set()
    while waiting:
        if (needed := waiting.pop()) in seen:
            continue
        seen.add(needed)
        name, extra = needed
        try:
            # A local version, such as "1.2+mac", is in no index.
            lines[name] = f"{name}=={Version(distribution(name).version).public}"
            waiting += _requirements(name, extra)
        except PackageNotFoundError:
            lines[name] = f"# {name} is not pinned: it was not installed on the computer that wrote this file."
    return "\n".join([_HEADER, *(lines[name] for name in sorted(lines)), ""]).encode()


def _requirements(package: str, extra: str) -> list[tuple[str, str]]:
    """What the package needs directly, as pairs of a name and an extra. The extra "" is the package alone."""
    found = []
    for requirement in map(Requirement, distribution(package).requires or ()):
        if not requirement.marker or requirement.marker.evaluate({**_UBUNTU, "extra": extra}):
            found += [(str(canonicalize_name(requirement.name)), wanted) for wanted in ("", *requirement.extras)]
    return found
