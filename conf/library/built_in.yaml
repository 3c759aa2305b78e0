# Works by known writers, which supply the author's rivals. Greek, Latin and Arabic have a library built in.
name: built_in
path: null  # your own instead, in any language: a folder of files named Author_Title, or a list with path and author
