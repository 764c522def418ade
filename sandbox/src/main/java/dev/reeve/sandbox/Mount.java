package dev.reeve.sandbox;

import java.nio.file.Path;

/** A file or directory of the host, seen in the jail at {@code target}. */
public record Mount(Path source, Path target, boolean writable) {
  public static Mount readOnly(Path path) {
    return new Mount(path, path, false);
  }

  public static Mount writable(Path path) {
    return new Mount(path, path, true);
  }
}
