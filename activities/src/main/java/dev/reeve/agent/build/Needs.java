package dev.reeve.agent.build;

import dev.reeve.govern.gate.Registries;
import dev.reeve.govern.gate.Registries.Endpoint;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;

/** What building a project takes, as far as its files tell. */
final class Needs {
  /** A person has to be able to read the card. */
  private static final int MOST_ENDPOINTS = 20;

  final Set<String> programs = new TreeSet<>();

  /** The manifests that fetch over SSH. */
  final Set<String> overSsh = new TreeSet<>();

  /** Each path that leaves the workspace, with the manifest that names it. */
  final Set<String> outside = new TreeSet<>();

  /** The addresses that the project's own files have a credential for. */
  final Set<String> logins = new TreeSet<>();

  private final Set<Endpoint> endpoints = new LinkedHashSet<>();
  private final Path workspace;
  private boolean hasDependencies;

  Needs(Path workspace) {
    this.workspace = workspace;
  }

  void dependencies() {
    hasDependencies = true;
  }

  void registry(String address) {
    if (endpoints.size() < MOST_ENDPOINTS) {
      Addresses.endpoint(address).ifPresent(endpoints::add);
    }
  }

  /** Where a manifest says that one dependency comes from: an address, or anything else. */
  void source(ProjectFiles.File manifest, String address) {
    if (Addresses.isSsh(address)) {
      overSsh.add(manifest.path());
    } else {
      registry(address);
    }
  }

  void path(ProjectFiles.File manifest, String path) {
    try {
      Path target = workspace.resolve(manifest.path()).resolveSibling(path).normalize();
      if (!target.startsWith(workspace) || path.startsWith("~/")) {
        outside.add(path + " (" + manifest.path() + ")");
      }
    } catch (InvalidPathException _) {
      // It names no file outside the jail either.
    }
  }

  Registries registries() {
    return new Registries(endpoints.stream().toList(), hasDependencies);
  }
}
