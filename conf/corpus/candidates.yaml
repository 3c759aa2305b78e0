# Several possible authors: a folder with known/Author_Title.txt and questioned/, or a list with an author column.
kind: candidates
path: null
name: null
