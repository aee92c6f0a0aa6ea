"""Trains the built-in model in resources/model/. See docs/contributing/model.md."""
