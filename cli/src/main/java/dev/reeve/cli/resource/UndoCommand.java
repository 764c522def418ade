package dev.reeve.cli.resource;

import picocli.CommandLine.Command;

@Command(name = "undo", description = "Put a session's workspace back.")
final class UndoCommand {}
