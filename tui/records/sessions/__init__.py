"""Agent sessions: what each one did, by the ledger and git, and the report that says so."""
