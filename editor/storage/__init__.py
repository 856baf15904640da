"""The settings, the drafts of unsaved work, and the watch on open files."""
