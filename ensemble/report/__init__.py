"""Render a comparison as one HTML page, with its tables as CSV and JSON."""
