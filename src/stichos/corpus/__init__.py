"""Documents, and everything that makes them from files: readers, downloads, listings and labels."""
