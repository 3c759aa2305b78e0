"""Verdicts on whole documents, and the evidence from the table of scores."""
