"""Trees as pictures, and node declarations as reference material."""
