"""What has been read already. All of it is a cache, and can be deleted."""
