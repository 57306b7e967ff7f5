"""Our own taggers, and the registry of all members."""
