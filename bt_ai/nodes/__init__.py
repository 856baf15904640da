"""Declaring nodes: their ports, their context and their registry."""
