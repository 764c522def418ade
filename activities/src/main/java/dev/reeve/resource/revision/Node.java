package dev.reeve.resource.revision;

import dev.reeve.resource.snapshot.RawPaths;

/** One file, link or submodule of a git tree. */
record Node(String mode, String id) {
  static final String FILE = "100644";
  static final String PROGRAM = "100755";
  static final String LINK = "120000";
  static final String SUBMODULE = "160000";

  boolean isFile() {
    return !mode.equals(LINK) && !mode.equals(SUBMODULE);
  }

  /** Where this version goes when another keeps its path: {@code notes.conflict-1a2b3c4d.md}. */
  String beside(String path) {
    String name = RawPaths.name(path);
    int dot = name.lastIndexOf('.');
    int end = dot > 0 && name.length() - dot <= 10 ? dot : name.length();
    // A name has at most 255 bytes.
    int kept = name.offsetByCodePoints(0, Math.min(50, name.codePointCount(0, end)));
    return RawPaths.join(
        RawPaths.parent(path),
        name.substring(0, kept) + ".conflict-" + id.substring(0, 8) + name.substring(end));
  }
}
