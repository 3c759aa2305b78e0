# Your own texts: a folder with author/, questioned/ and perhaps other/, or a CSV, .xlsx or YAML list of files.
kind: verification
path: null
name: null    # of the study and its registered model; by default the folder's or list's name
author: null  # the author's name, for the report, and to leave him out of the library
