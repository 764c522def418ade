package dev.reeve.resource.snapshot;

import dev.reeve.record.journal.FileChange;

/**
 * What some spans did to one raw path.
 *
 * @param shared whether someone else changed it between two of them
 * @param listed whether it is a file or link that git would show
 * @param secret whether it was left with a secret that may be the user's
 */
record Change(
    String path, Entry before, Entry after, boolean shared, boolean listed, boolean secret) {
  static final String INDEX = ".git/index";

  FileChange summary() {
    FileChange.Kind kind = after.hasContent() ? FileChange.Kind.MODIFIED : FileChange.Kind.DELETED;
    return new FileChange(RawPaths.text(path), before.hasContent() ? kind : FileChange.Kind.ADDED);
  }
}
