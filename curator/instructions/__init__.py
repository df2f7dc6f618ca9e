"""Instruction files in a repository: importing their rules, and exporting memories into them."""
