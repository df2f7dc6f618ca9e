"""Reads the memories that other tools keep. Their files are never changed."""

from curator.agents.claude import memory as claude
from curator.agents.codex import memory as codex
from curator.agents.gemini import memory as gemini
from curator.formats.importer import Importer
from curator.importing import claude_mem, cligate
from curator.instructions import importers

# The first that recognises a file reads it.
IMPORTERS: tuple[Importer, ...] = (
    codex.CodexMemories(),
    claude_mem.ClaudeMem(),
    cligate.CliGate(),
    gemini.GeminiMemories(),
    claude.AutoMemory(),
    importers.ProgressFile(),
    importers.InstructionFiles(),
)
