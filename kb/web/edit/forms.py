"""Read a posted form, with its file if it has one."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from python_multipart import parse_form
from python_multipart.multipart import File

from kb.read import limits
from kb.web.hosting.asgi import Receive, body_of

_MOST_FIELD_BYTES = 64_000  # for a form's text, and for what wraps a file


@dataclass(frozen=True)
class Form:
    fields: Mapping[str, str] = field(default_factory=dict)
    file_name: str = ""
    content: bytes = b""
    problem: str | None = None  # why it could not be read


async def read_form(headers: Mapping[str, str], receive: Receive) -> Form:
    content_type = headers.get("content-type", "")
    has_file = content_type.startswith("multipart/form-data")
    most = _MOST_FIELD_BYTES + (limits.MOST_BYTES if has_file else 0)
    try:
        body = await body_of(headers, receive, most)
        if body is None:
            too_large = f"The file is larger than the limit of {limits.MOST_BYTES // 1_000_000} MB."
            return Form(problem=too_large if has_file else "The form holds too much text.")
        if has_file:
            return _with_file(content_type, body)
        return Form(dict(parse_qsl(body.decode(), keep_blank_values=True)))
    except (ConnectionError, ValueError):
        return Form(problem="The form did not arrive whole. Send it again.")


def _with_file(content_type: str, body: bytes) -> Form:
    files: list[File] = []
    try:
        parse_form({"Content-Type": content_type.encode("latin-1")}, io.BytesIO(body), None, files.append)
        if not files:
            return Form()
        files[0].file_object.seek(0)
        return Form({}, (files[0].file_name or b"").decode(errors="replace"), files[0].file_object.read())
    finally:
        for file in files:
            file.close()
