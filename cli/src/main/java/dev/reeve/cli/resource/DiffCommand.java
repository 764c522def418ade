package dev.reeve.cli.resource;

import picocli.CommandLine.Command;

@Command(name = "diff", description = "Show what a session changed.")
final class DiffCommand {}
