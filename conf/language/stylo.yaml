# Words as the R package stylo splits them by default, to compare results with its own.
name: stylo
encodings: [cp1252]
keep_accents: true
letters: {"'": " "}  # an apostrophe parts words
