"""The test of a hypothesised partition: windows, k-means, the grid, significance and importance."""
