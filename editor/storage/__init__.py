"""What the studio keeps on disk or watches there: settings, drafts of unsaved work, and open files."""
