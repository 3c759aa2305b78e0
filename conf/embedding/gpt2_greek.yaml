defaults: [transformer, _self_]
name: gpt2_greek
model: nikokons/gpt2-greek
