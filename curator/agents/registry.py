"""The agents that can be connected: what settings and commands call each, and what people do."""

TITLES = {"claude": "Claude Code", "codex": "Codex", "gemini": "Gemini CLI"}
