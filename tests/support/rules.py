"""Splits instruction files for tests."""

from curator.formats.rules.document import Document, body_of


def rules_in(text):
    return list(Document(body_of(text)).rules())
