# The .mdl file of an unpacked AraVec model, with its .npy files beside it.
defaults: [fasttext_pretrained, _self_]
name: aravec
aravec_spelling: true
