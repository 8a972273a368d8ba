"""The scan of files and diffs for credentials. It never asks Jev."""
