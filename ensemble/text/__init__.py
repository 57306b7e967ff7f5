"""Raw text to sentences of tokens, and tokens to the spelling that members look up."""
