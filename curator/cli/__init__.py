"""The command line. It parses, asks and prints; the rules are in `curator.review`."""
