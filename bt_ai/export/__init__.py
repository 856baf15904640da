"""Exports: trees as pictures, node declarations as a reference or a Groot2 model, and unit states as CSV."""
