"""Proving that a change is better: scenario tests, batches, comparisons and coverage."""
