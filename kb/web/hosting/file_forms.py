"""Take the file out of a form. Datasette reads no file, and its CSRF check fails on a form that has one."""

import io
from urllib.parse import urlencode

from python_multipart import parse_form
from python_multipart.multipart import Field, File

from kb.web.hosting.asgi import FILE, Scope, headers_of


def without_file(scope: Scope, body: bytes) -> tuple[Scope, bytes]:
    """The same request as an ordinary form, with its file's name and content in the scope. May raise ValueError."""
    content_type = headers_of(scope).get("content-type", "")
    if not content_type.startswith("multipart/form-data"):
        return scope, body
    fields: list[Field] = []
    files: list[File] = []
    try:
        parse_form({"Content-Type": content_type.encode("latin-1")}, io.BytesIO(body), fields.append, files.append)
        for file in files[:1]:
            file.file_object.seek(0)
            scope = {**scope, FILE: ((file.file_name or b"").decode(errors="replace"), file.file_object.read())}
    finally:
        for file in files:
            file.close()
    headers = [header for header in scope["headers"] if header[0] not in (b"content-type", b"content-length")]
    headers.append((b"content-type", b"application/x-www-form-urlencoded"))
    return {**scope, "headers": headers}, urlencode([(f.field_name or b"", f.value or b"") for f in fields]).encode()
