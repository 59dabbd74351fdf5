"""Slow work: jobs in processes of their own, tasks in threads, and all cores on a stream of photos."""
