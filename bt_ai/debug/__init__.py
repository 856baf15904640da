"""The debugger without its window: recordings, breakpoints, stepping, and explanations of results."""
