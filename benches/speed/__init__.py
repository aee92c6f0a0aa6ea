"""The sections of docs/contributing/performance.md."""
