name: greek
script: Greek
encodings: [cp1253]
# After a consonant other than rho, a smooth breathing can only be an elision mark.
ignore: '(?<=[βγδζθκλμνξπστφχψΒΓΔΖΘΚΛΜΝΞΠΣΤΦΧΨ])\u0313'
letters: {"'": " "}  # an elision mark ends its word
final_letters: {σ: ς}
signs:
  - [∆, Δ]  # the signs of mathematics, from a Symbol font
  - [∑, Σ]
  - [∏, Π]
  # An editor spells out an abbreviation in round brackets: θ(εό)ς.
  - ['\(([\p{L}\p{M}]++)\)(?:(?<=[\p{L}\p{M}][\])]?\(\1\))|(?=\[?\p{L}))', '\1']
lookalikes: [ABEZHIKMNOPTUVYXaikopuvxАВЕНКМОРТХаеор, ΑΒΕΖΗΙΚΜΝΟΡΤΥΝΥΧαικορυνχΑΒΕΗΚΜΟΡΤΧαεορ]
variants:
  - ['(?<=[ηω])ι|(?<=[ειρ]α)ι\b', '']  # iota beside its vowel, not under it
  - ['\bξυ(?=[γλμνρσ])', συ]
  - [γιγν, γιν]
  - ['\bαιει\b', αει]
  - ['(?<=(?:σ|\bεστ)ι)ν\b', '']
