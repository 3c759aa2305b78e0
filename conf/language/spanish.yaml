name: spanish
script: Latin
encodings: [cp1252]
keep_accents: true  # año is not ano, nor sí si
