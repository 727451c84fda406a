"""The browser playground: a local server over the registry, and the page in `static/`."""
