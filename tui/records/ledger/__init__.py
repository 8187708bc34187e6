"""The edit ledger. Nothing is imported here, because the edit hook loads `append` without site-packages."""
