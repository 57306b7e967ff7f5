"""Adapters to pandas, scikit-learn and spaCy."""
