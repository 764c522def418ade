package dev.reeve.base.config;

import dev.reeve.base.config.YamlValue.Fields;
import dev.reeve.base.failure.Failure;
import dev.reeve.sandbox.ContainerSettings;
import dev.reeve.sandbox.User;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads which backend builds the jails, and what is declared of its containers. */
final class SandboxBackend {
  private static final String BWRAP = "bwrap";
  private static final List<String> FOR_CONTAINERS =
      List.of("image", "user", "workspace", "cpus", "memory");
  private static final List<String> SYSTEM =
      List.of(
          "/app",
          "/bin",
          "/dev",
          "/etc",
          "/lib",
          "/lib64",
          "/proc",
          "/run",
          "/sbin",
          "/sys",
          "/tmp",
          "/usr/bin",
          "/usr/lib");
  private static final Pattern IMAGE = Pattern.compile("\\p{Alnum}[\\w.:/@-]*");
  private static final Pattern USER = Pattern.compile("(\\d{1,9})(?::(\\d{1,9}))?");
  private static final Pattern SIZE = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?) ?([mg])i?b?");
  private static final long LEAST_MEMORY = 16L << 20;
  private static final BigDecimal LEAST_CPUS = new BigDecimal("0.01");

  private SandboxBackend() {}

  /** Null for bubblewrap. */
  static @Nullable ContainerSettings read(Fields sandbox) {
    String backend =
        sandbox
            .get("backend")
            .map(value -> value.oneOf("backend", List.of(BWRAP, "auto", "docker", "podman")))
            .orElse(BWRAP);
    if (backend.equals(BWRAP)) {
      FOR_CONTAINERS.forEach(key -> sandbox.get(key).ifPresent(SandboxBackend::refuse));
      return null;
    }
    Fields workspace = sandbox.section("workspace").fields("path", "mode");
    return new ContainerSettings(
        backend.equals("auto") ? List.of("docker", "podman") : List.of(backend),
        image(sandbox.require("image")),
        sandbox.get("user").map(SandboxBackend::user).orElse(null),
        workspace.get("path").map(SandboxBackend::mountPath).orElse(null),
        workspace
            .get("mode")
            .map(
                mode -> mode.oneOf("mode", List.of("read-write", "read-only")).equals("read-write"))
            .orElse(true),
        sandbox.get("cpus").map(SandboxBackend::cpus).orElse(null),
        sandbox.get("memory").map(SandboxBackend::bytes).orElse(null));
  }

  private static void refuse(YamlValue value) {
    String advice =
        "unsupported with bwrap. Set sandbox.backend to auto, docker or podman, or remove it.";
    throw Failure.invalid("unsupported", value.error(advice).getMessage());
  }

  private static String image(YamlValue value) {
    if (!IMAGE.matcher(value.text()).matches()) {
      throw value.error("expected the name of an image, such as debian:13.");
    }
    return value.text();
  }

  private static User user(YamlValue value) {
    Matcher parts = USER.matcher(value.text());
    if (!parts.matches()) {
      throw value.error("expected a user and a group by number, such as \"1000:1000\".");
    }
    int uid = Integer.parseInt(parts.group(1));
    return new User(uid, parts.group(2) == null ? uid : Integer.parseInt(parts.group(2)));
  }

  private static Path mountPath(YamlValue value) {
    Path path = ConfigFile.absolutePath(value).normalize();
    for (String taken : SYSTEM) {
      if (path.startsWith(taken) || Path.of(taken).startsWith(path)) {
        throw value.error("the jail needs " + taken + " itself. Choose a path such as /workspace.");
      }
    }
    return path;
  }

  private static BigDecimal cpus(YamlValue value) {
    BigDecimal cpus = value.decimal().stripTrailingZeros();
    if (cpus.compareTo(LEAST_CPUS) < 0 || cpus.scale() > 2) {
      throw value.error("expected a number of cores in steps of 0.01, such as 2 or 0.5.");
    }
    return cpus;
  }

  private static long bytes(YamlValue value) {
    Matcher parts = SIZE.matcher(value.text().toLowerCase(Locale.ROOT));
    long bytes =
        parts.matches()
            ? (long)
                (Double.parseDouble(parts.group(1))
                    * (parts.group(2).equals("g") ? 1 << 30 : 1 << 20))
            : 0;
    if (bytes < LEAST_MEMORY) {
      throw value.error("expected a size of 16m or more, such as 512m or 4g.");
    }
    return bytes;
  }
}
