"""What the tests share with each other, and with the benchmarks."""
