"""Takes proposals from dropped and watched files."""
