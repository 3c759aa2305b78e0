"""The command line: Hydra entry points, and what the terminal shows."""
