"""The security headers. A page may load nothing from another host, and may run no inline script or style."""

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; worker-src 'self'; form-action 'self'; base-uri 'none'"
)
HEADERS = {
    "content-security-policy": f"{POLICY}; frame-ancestors 'none'",  # a page's own meta element can't forbid frames
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "permissions-policy": "camera=(), microphone=(), geolocation=()",
}
# For the one page that other sites may frame. A reply that has this policy is sent without x-frame-options.
ANY_MAY_FRAME = "frame-ancestors *"
FRAME_HEADERS = {"content-security-policy": f"{POLICY}; {ANY_MAY_FRAME}"}
