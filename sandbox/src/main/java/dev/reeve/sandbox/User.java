package dev.reeve.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A user and a group, by number. */
public record User(int uid, int gid) {
  static final User ROOT = new User(0, 0);

  static User current() throws IOException {
    Path self = Path.of("/proc/self");
    return new User(
        (int) Files.getAttribute(self, "unix:uid"), (int) Files.getAttribute(self, "unix:gid"));
  }

  @Override
  public String toString() {
    return uid + ":" + gid;
  }
}
