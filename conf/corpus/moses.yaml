# @package _global_
# Table 1 of Avros et al.
defaults:
  - override /language: hebrew

corpus:
  kind: verification
  name: moses
  author: Moses
  credits:
    - "Open Scriptures Hebrew Bible (morphhb), on the Westminster Leningrad Codex (CC BY 4.0)."
  documents:
    - {role: author, title: "Genesis", path: "github:openscriptures/morphhb/wlc/Gen.xml"}
    - {role: author, title: "Exodus", path: "github:openscriptures/morphhb/wlc/Exod.xml"}
    - {role: author, title: "Numbers", path: "github:openscriptures/morphhb/wlc/Num.xml"}
    - {role: other, title: "Psalms", path: "github:openscriptures/morphhb/wlc/Ps.xml"}
    - {role: other, title: "Jeremiah", path: "github:openscriptures/morphhb/wlc/Jer.xml"}
    - {role: other, title: "Isaiah", path: "github:openscriptures/morphhb/wlc/Isa.xml"}
    - {role: questioned, title: "Deuteronomy", path: "github:openscriptures/morphhb/wlc/Deut.xml"}
    - {role: questioned, title: "Joshua", path: "github:openscriptures/morphhb/wlc/Josh.xml"}
    - {role: questioned, title: "Leviticus", path: "github:openscriptures/morphhb/wlc/Lev.xml"}
    - {role: questioned, title: "Ezra", path: "github:openscriptures/morphhb/wlc/Ezra.xml"}
    - {role: questioned, title: "Nehemiah", path: "github:openscriptures/morphhb/wlc/Neh.xml"}
    - {role: questioned, title: "Job", path: "github:openscriptures/morphhb/wlc/Job.xml"}
