"""Reading pages from files, folders and archives."""
