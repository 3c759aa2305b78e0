name: greek
script: Greek
encodings: [cp1253]
# After a consonant other than rho, a smooth breathing can only be an elision mark.
ignore: '(?<=[βγδζθκλμνξπστφχψΒΓΔΖΘΚΛΜΝΞΠΣΤΦΧΨ])\u0313'
letters: {"'": " "}  # an elision mark ends its word
final_letters: {σ: ς}
