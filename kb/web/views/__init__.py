"""The public pages. A view is a function from a request to the values for its template and its JSON."""
