# The study's outsiders are the author's only rivals.
name: none
path: null
