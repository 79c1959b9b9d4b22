"""Derives the API reference from the headers, and the man page and completions from `--help`."""
