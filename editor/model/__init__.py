"""The state of the studio: what is open, selected and running. Nothing here imports Qt."""
