name: hebrew
script: Hebrew
encodings: [cp1255]
# The paragraph signs petuhah and setumah: in brackets, or alone after a verse's end. {ר} and {ש} mark a poem's lines.
ignore: '\{[רש]\}|[{(\[][פס][})\]]|(?<=׃[\s\p{Cf}]*)[פס](?![\p{L}\p{M}])'
# Geresh and gershayim, however typed, sit inside abbreviations. The rest are Yiddish ligatures.
letters: {"'": "", '"': "", "”": "", "׳": "", "״": "", "װ": "וו", "ױ": "וי", "ײ": "יי"}
variants:
  - ['(?<=\w)[וי](?=\w)', '']  # full and defective spelling
