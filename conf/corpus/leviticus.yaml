# @package _global_
# P against H, verse by verse. corpus.text= swaps in another edition.
defaults:
  - labelled@corpus
  - override /language: hebrew

corpus:
  name: leviticus
  text: github:openscriptures/morphhb/wlc/Lev.xml
  range: Lev
  labels: "github:YoffeG/formulaicity-reproduction/data/Leviticus _PH_14-3-2022.csv"
  class_names: {"1": P, "0": H}
  credits:
    text: "Open Scriptures Hebrew Bible (morphhb), on the Westminster Leningrad Codex (CC BY 4.0)."
    labels: "Scholars' verse labels as published by Yoffe, Segev and Sober in github.com/YoffeG/formulaicity-reproduction."
