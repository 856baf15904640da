"""Tree files as they stand on disk, byte for byte."""
