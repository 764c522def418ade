package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jail's {@code /etc}: a copy of the world-readable files that programs need. A copy, because
 * each mount adds to every start. It is named after its sources, so processes and restarts share
 * it.
 */
final class EtcCopy {
  static final String HOSTNAME = "jail";
  static final String USER = "agent";
  static final String EMPTY_FILE = ".empty";

  /** The home in passwd, which Java and ssh prefer to HOME. It links to the session's. */
  static final Path HOME_LINK = Path.of("/run/reeve/home");

  private static final String TOP_LEVEL =
      "{ld.so.*,localtime,timezone,os-release,debian_version,services,protocols,"
          + "mime.types,terminfo,fonts,ca-certificates,crypto-policies,java,java-*,python3*,perl,"
          + "php,R,mono,texmf,ImageMagick-*}";
  private static final List<String> NESTED =
      List.of(
          "ssl/cert.pem",
          "ssl/openssl.cnf",
          "pki/ca-trust",
          "pki/java",
          "pki/tls/certs",
          "pki/tls/cert.pem",
          "pki/tls/openssl.cnf",
          "maven/m2.conf",
          "maven/logging");

  /** Hundreds of links each, so these are mounted instead, unless one holds something private. */
  private static final List<String> LARGE = List.of("alternatives", "ssl/certs");

  /** The copy, and the host's directories to mount within it. */
  record Etc(Path directory, List<Path> mounted) {}

  private final Path source;
  private final Path copies;
  private @Nullable Etc current;

  EtcCopy(Path source, Path copies) {
    this.source = source;
    this.copies = copies;
  }

  synchronized Etc get() throws IOException {
    if (current == null || !Files.isDirectory(current.directory())) {
      current = findOrMake();
    }
    return current;
  }

  /** Only the files that Reeve writes itself, for a jail whose image has the rest. */
  static Path ofOwnFiles(Path copies, User user) throws IOException {
    Path copy = copies.resolve(user.uid() + "-" + user.gid());
    if (!Files.isDirectory(copy)) {
      new EtcCopy(copy, copies).make(copy, Map.of(), ownFiles(user));
    }
    return copy;
  }

  /** To be called only while no jail runs. */
  void dropOutdated() throws IOException {
    Path kept = get().directory();
    for (Path copy : list(copies, "copy-*")) {
      if (!copy.equals(kept)) {
        delete(copy);
      }
    }
  }

  private Etc findOrMake() throws IOException {
    Map<Path, PosixFileAttributes> files = new TreeMap<>();
    for (Path root : list(source, TOP_LEVEL)) {
      collect(root, files);
    }
    for (String name : NESTED) {
      if (Files.exists(source.resolve(name))) {
        collect(source.resolve(name), files);
      }
    }
    List<Path> mounted = new ArrayList<>();
    for (Path large : LARGE.stream().map(source::resolve).filter(Files::exists).toList()) {
      Map<Path, PosixFileAttributes> within = new TreeMap<>();
      if (collect(large, within) && Route.isDirect(large)) {
        mounted.add(large);
      } else {
        files.putAll(within);
      }
    }
    Map<String, String> written = ownFiles(User.current());
    var identity = new StringBuilder(written.toString());
    files.forEach((path, file) ->
        identity.append(path).append(file.size()).append(file.lastModifiedTime().toMillis()));
    Path copy =
        copies.resolve("copy-" + UUID.nameUUIDFromBytes(identity.toString().getBytes(UTF_8)));
    if (!Files.isDirectory(copy)) {
      make(copy, files, written);
    }
    return new Etc(copy, mounted);
  }

  private void make(Path copy, Map<Path, PosixFileAttributes> files, Map<String, String> written)
      throws IOException {
    Path draft = Files.createTempDirectory(Files.createDirectories(copies), "draft-");
    Path made = draft;
    for (Path file : files.keySet()) {
      Path target = draft.resolve(source.relativize(file));
      Path parent = Route.parent(target);
      if (!parent.equals(made)) {
        made = Files.createDirectories(parent);
      }
      Files.copy(file, target, NOFOLLOW_LINKS);
    }
    for (Map.Entry<String, String> file : written.entrySet()) {
      Files.writeString(draft.resolve(file.getKey()), file.getValue());
    }
    try {
      Files.move(draft, copy);
    } catch (IOException e) {
      delete(draft);
      // Another process may have made the same copy meanwhile.
      if (!Files.isDirectory(copy)) {
        throw e;
      }
    }
  }

  private static Map<String, String> ownFiles(User user) {
    int uid = user.uid();
    int gid = user.gid();
    return new TreeMap<>(
        Map.of(
            "passwd",
            "%s:x:%s:%s:Reeve agent:%s:/bin/bash\n".formatted(USER, uid, gid, HOME_LINK),
            "group",
            "%s:x:%s:\n".formatted(USER, gid),
            "hosts",
            "127.0.0.1 localhost %s\n::1 localhost\n".formatted(HOSTNAME),
            "nsswitch.conf",
            "passwd: files\ngroup: files\nhosts: files\n",
            EMPTY_FILE,
            ""));
  }

  /** Returns whether nothing was left out. */
  private static boolean collect(Path path, Map<Path, PosixFileAttributes> files)
      throws IOException {
    var file = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
    if (file.isOther() || !file.permissions().contains(PosixFilePermission.OTHERS_READ)) {
      return false;
    }
    if (!file.isDirectory()) {
      files.put(path, file);
      return true;
    }
    boolean whole = true;
    for (Path child : list(path, "*")) {
      whole &= collect(child, files);
    }
    return whole;
  }

  private static List<Path> list(Path directory, String glob) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> found = Files.newDirectoryStream(directory, glob)) {
      found.forEach(children::add);
    }
    return children;
  }

  private static void delete(Path directory) throws IOException {
    try (Stream<Path> tree = Files.walk(directory)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    }
  }
}
