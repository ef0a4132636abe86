"""The style sheet, the scripts and the icon."""

from importlib.resources import files

from kb.web.visit import NotFoundError, Reply, Visit

_TYPES = {"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml"}


def static(visit: Visit) -> Reply:
    name = visit.asked.parts["name"]
    file, content_type = files("kb.web") / "static" / name, _TYPES.get(name.rpartition(".")[2])
    if not content_type or not file.is_file():
        raise NotFoundError("There is no such file.")
    return Reply(file.read_bytes(), content_type=content_type, headers={"cache-control": "max-age=600"})
