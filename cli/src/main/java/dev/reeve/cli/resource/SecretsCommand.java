package dev.reeve.cli.resource;

import picocli.CommandLine.Command;

@Command(name = "secrets", description = "Secrets that the proxy adds for agents.")
public final class SecretsCommand {}
