"""Segments, splits, the seed ensemble and verdicts."""
