"""Errors that users can mend. Each message names the place and the remedy."""


class InputError(ValueError):
    """A file or an argument cannot be used as it is."""


class ModelError(ValueError):
    """A model folder is missing, damaged or from a newer release."""
