"""Frequencies, distances, trees, maps and contrasts of whole texts."""
