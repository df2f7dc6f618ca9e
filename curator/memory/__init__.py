"""What a memory is, and the rules of its life. Nothing here does I/O."""
