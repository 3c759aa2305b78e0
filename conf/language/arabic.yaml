name: arabic
script: Arabic
encodings: [cp1256]
# Letters that depend on the printer, not the author: alif wasla, dotless or Persian ya, and Persian kaf.
letters: {"ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "'": " "}
