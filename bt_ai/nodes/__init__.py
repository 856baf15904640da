"""How a node is declared."""
