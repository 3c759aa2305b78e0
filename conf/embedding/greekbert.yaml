defaults: [transformer, _self_]
name: greekbert
model: nlpaueb/bert-base-greek-uncased-v1
