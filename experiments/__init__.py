"""Recipes behind the make targets. Not installed."""
