package dev.reeve.agent.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.reeve.resource.snapshot.Handle;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The settings that git does not track, without which a checkout would use other registries. */
final class PackageSettings {
  private static final int LARGEST = 1 << 20;

  private PackageSettings() {}

  /** Leaves out their credentials, and has git ignore them. No agent has had the checkout yet. */
  static void copy(Path project, Path checkout) throws IOException {
    for (String name : List.of(".npmrc", ".yarnrc.yml")) {
      if (Files.isRegularFile(project.resolve(name), NOFOLLOW_LINKS)
          && !Files.exists(checkout.resolve(name), NOFOLLOW_LINKS)) {
        String text = SecretFile.SETTINGS.redact(read(project, name));
        Files.writeString(checkout.resolve(name), text, ISO_8859_1, CREATE_NEW);
        Path info = Files.createDirectories(checkout.resolve(".git/info"));
        Files.writeString(info.resolve("exclude"), "/" + name + "\n", CREATE, APPEND);
      }
    }
  }

  private static String read(Path project, String name) throws IOException {
    try (Handle root = Handle.at(project);
        Handle file = root.child(name);
        InputStream in = file.read()) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new IOException(name + " is larger than 1 MiB.");
      }
      return new String(bytes, ISO_8859_1);
    }
  }
}
