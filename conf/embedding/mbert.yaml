defaults: [transformer, _self_]
name: mbert
model: google-bert/bert-base-multilingual-cased
