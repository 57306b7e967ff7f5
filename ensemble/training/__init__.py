"""Learn models from gold corpora."""
