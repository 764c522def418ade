package dev.reeve.sandbox;

import java.util.Map;

/** The files and variables that one jail starts with. */
record Layout(MountTable table, Map<String, String> environment, GitGuard git) {}
