name: latin
script: Latin
encodings: [cp1252]
# Editors differ on u/v, i/j and ligatures.
letters: {v: u, j: i, æ: ae, œ: oe, "'": " "}
