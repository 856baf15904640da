"""The debugger, without a window: recordings, breakpoints, stepping, and answers to why."""
