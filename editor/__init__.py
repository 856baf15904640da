"""The studio: a tree editor and debugger, in one Qt window."""
