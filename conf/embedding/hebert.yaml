defaults: [transformer, _self_]
name: hebert
model: avichr/heBERT
