"""The test of a hypothesised partition: windows, 2-means, the grid, significance and importance."""
