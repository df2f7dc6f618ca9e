"""memcurator: decide what your coding agents remember."""
