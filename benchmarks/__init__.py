"""bt-ai beside its peers. Run all with `python -m benchmarks`, or one with `python -m benchmarks.tick`."""
