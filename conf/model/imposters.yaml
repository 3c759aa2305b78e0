# The imposters method of Koppel and Winter, on frequent words.
defaults: [delta, _self_]
kind: imposters
name: imposters
distance: minmax
frequent_words: 500
iterations: 100
feature_share: 0.5
imposter_share: 0.5
