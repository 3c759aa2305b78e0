name: dutch
script: Latin
encodings: [cp1252]
keep_accents: true  # één is not een
