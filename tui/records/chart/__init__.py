"""`chart.md` and its archive."""
