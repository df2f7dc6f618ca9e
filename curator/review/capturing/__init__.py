"""The way in from sessions: what is distilled, what is kept, and its evidence."""
