"""Cowork requests: files under `ops/` that hand work to a second agent, which answers in their front matter."""
