"""Coreference: from a parsed Document to chains of mentions."""
