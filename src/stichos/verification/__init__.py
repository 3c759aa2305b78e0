"""From the table of scores to verdicts."""
