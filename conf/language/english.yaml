name: english
script: Latin
encodings: [cp1252]
letters: {æ: ae, œ: oe}
