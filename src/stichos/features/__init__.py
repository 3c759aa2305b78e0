"""Documents to segments, counts and word vectors."""
