"""Speed, memory and search quality, each beside a peer in the same run. `docs/benchmarks.md` has the figures."""
