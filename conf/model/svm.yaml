# A linear support vector machine on the features of ngram.
defaults: [ngram, _self_]
name: svm
loss: squared_hinge
c: 0.3
