"""The two shipped worlds: tanks and RTS."""
