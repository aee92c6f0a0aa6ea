"""The sections of docs/contributing/accuracy.md."""
