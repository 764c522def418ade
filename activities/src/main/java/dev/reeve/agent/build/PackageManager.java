package dev.reeve.agent.build;

import java.util.List;

/** One family of build tools. */
interface PackageManager {
  /** Names of the files that show a project to use it. {@code *} is a wildcard. */
  List<String> manifests();

  /** Gives the jail its cache and the user's choice of registries, but no credential. */
  void carry(UserHome user, JailSettings jail);

  /** Notes what the project would need, under the settings that the jail gets. */
  void survey(ProjectFiles project, JailSettings jail, Needs needs) throws InterruptedException;
}
