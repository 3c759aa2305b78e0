"""Words to vectors: fastText, word2vec and transformers."""
