# Any Hugging Face encoder or decoder. Needs the transformers extra.
kind: contextual
name: transformer
model: null     # a name on the hub, or a folder
revision: null
depth: null     # use only the first so many layers; null is all of them
