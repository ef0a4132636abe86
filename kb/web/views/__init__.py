"""One function a page: from a visit to what the page shows, for a template and as JSON."""
