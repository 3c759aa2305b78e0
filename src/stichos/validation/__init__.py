"""Folds and seeds, which give the table of held-out scores."""
