"""Stichos: who wrote an old text, and how far to trust the answer."""

__version__ = "0.1.0"
