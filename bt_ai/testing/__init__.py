"""Scenario tests: finding, running and reporting them."""
