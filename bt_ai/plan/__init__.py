"""From documents to a plan: one tree with its subtrees expanded and every name resolved."""
