"""Reads the memories that other tools keep. Their files are never changed."""

from curator.intake.importers import (
    claude,
    claude_mem,
    cligate,
    codex,
    gemini,
    instructions,
    progress,
)
from curator.intake.importers.importer import Importer

# The first that recognises a file reads it.
IMPORTERS: tuple[Importer, ...] = (
    codex.CodexMemories(),
    claude_mem.ClaudeMem(),
    cligate.CliGate(),
    gemini.GeminiMemories(),
    claude.AutoMemory(),
    progress.ProgressFile(),
    instructions.InstructionFiles(),
)
