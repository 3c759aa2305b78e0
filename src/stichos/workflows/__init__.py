"""Whole jobs, from a checked config to result files and a logged run. The command line and the API share them."""
