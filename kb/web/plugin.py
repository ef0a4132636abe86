"""The entry point that Datasette loads. The hooks themselves are in `hosting/hooks.py`."""

from kb.web.hosting.hooks import (
    actor_from_request,
    asgi_wrapper,
    extra_template_vars,
    permission_allowed,
    prepare_jinja2_environment,
    register_routes,
    skip_csrf,
)

__all__ = [
    "actor_from_request",
    "asgi_wrapper",
    "extra_template_vars",
    "permission_allowed",
    "prepare_jinja2_environment",
    "register_routes",
    "skip_csrf",
]
