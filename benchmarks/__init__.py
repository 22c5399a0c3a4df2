"""Time, memory and quality, as ratios from one run. docs/benchmarks.md gives the method and the current figures."""
