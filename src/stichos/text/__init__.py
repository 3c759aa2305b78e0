"""Normalising and tokenising, driven by conf/language."""
