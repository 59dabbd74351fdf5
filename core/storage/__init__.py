"""What is kept on disk: the workspace, and the caches in it."""
