# Your own texts: a folder with author/, other/ and questioned/, or a CSV, .xlsx or YAML list of files.
kind: verification
path: null
name: null    # of the study and its registered model; by default the folder's or list's name
author: null  # how the report calls the author
