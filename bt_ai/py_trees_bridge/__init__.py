"""Running, watching and saving trees built with py_trees, and running a bt-ai tree inside one."""
