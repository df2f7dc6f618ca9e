"""Everything that is particular to one coding agent, in one folder for each."""
