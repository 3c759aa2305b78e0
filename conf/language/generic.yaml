# The shared rules alone, for any script that puts spaces between words.
name: generic
