# word2vec's text or .bin format, or a gensim .model or .kv file. gensim's files are pickles: open only trusted ones.
defaults: [fasttext_pretrained, _self_]
name: word2vec
