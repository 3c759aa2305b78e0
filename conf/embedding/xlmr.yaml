defaults: [transformer, _self_]
name: xlmr
model: FacebookAI/xlm-roberta-base
