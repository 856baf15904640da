"""Trees that were built with py_trees, inside bt-ai; and bt-ai's trees, inside py_trees."""
