"""Gather each token's candidate analyses and choose among them."""
