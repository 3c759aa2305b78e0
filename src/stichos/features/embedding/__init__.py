"""Words to vectors: counted ones, fastText, word2vec and transformers."""
