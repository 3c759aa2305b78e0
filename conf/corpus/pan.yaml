# PAN author verification, for evaluate.py: folders of problems, each with known*.txt and unknown.txt.
kind: pan
train: null
test: null
