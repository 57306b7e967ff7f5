"""Show tagged text to people."""
