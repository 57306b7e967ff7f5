"""The error for a tag that a tagset does not have."""


class TagError(ValueError):
    """The message names the tag and what is wrong with it."""
