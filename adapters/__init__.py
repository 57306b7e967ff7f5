"""The member protocol, and one adapter per outside tagger."""

from ensemble.adapters.protocol import Member, MemberError, Reading, Readings, Sentences, Tree

__all__ = ["Member", "MemberError", "Reading", "Readings", "Sentences", "Tree"]
