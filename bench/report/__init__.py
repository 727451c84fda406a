"""Reports on results: a summary in the terminal, one HTML file, Markdown, or a sheet."""
