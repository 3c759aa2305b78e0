# @package _global_
# P against non-P, verse by verse. corpus.text= swaps in another edition.
defaults:
  - labelled@corpus
  - override /language: hebrew

corpus:
  name: genesis
  text: github:openscriptures/morphhb/wlc/Gen.xml
  range: Gen
  labels: "github:YoffeG/formulaicity-reproduction/data/Genesis_P-nonP_Roemer_AB.csv"
  class_names: {"1": P, "0": non-P}
  credits:
    text: "Open Scriptures Hebrew Bible (morphhb), on the Westminster Leningrad Codex (CC BY 4.0)."
    labels: "Scholars' verse labels as published by Yoffe, Segev and Sober in github.com/YoffeG/formulaicity-reproduction."
