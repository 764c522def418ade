package dev.reeve.resource.brain;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.NamedFiles;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The git repository that holds the roles. Safe for use by many threads. */
public final class Brain {
  /** Where every jail shows its turn's brain. */
  public static final Path IN_JAIL = Path.of("/app/brain");

  /** The folder of the manifests and hidden checks, which no jail shows. */
  public static final String EVALUATION = "constitution/Evaluation";

  /** The topic on which a sync tells the new head. */
  public static final String SYNCED = "brain/synced";

  private static final Pattern ROLE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  private static final String EXTENSION = ".md";
  private static final long CACHED_CHARACTERS = 8L << 20;

  private record RoleText(String name, String source) {}

  private final Path directory;
  private final Path roles;
  private final Config config;
  private final Surface surface;
  private final Cache<RoleText, Role> parsed =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_CHARACTERS)
          .<RoleText, Role>weigher((text, _) -> text.source().length() + 1024)
          .build();

  public Brain(Path directory, Config config) {
    this.directory = directory;
    this.roles = directory.resolve("roles");
    this.config = config;
    surface = new Surface(directory, config.brain().pushSurface());
  }

  public Path directory() {
    return directory;
  }

  public Surface surface() {
    return surface;
  }

  /** The roles of another copy, such as a pinned revision. */
  public Brain copyAt(Path other) {
    return new Brain(other, config);
  }

  /**
   * Whether a turn of this role, unless it is fenced, may write this path of {@link Role#brain}.
   */
  public boolean isWritable(Role role, String path) {
    boolean isRunning = role.brain().equals(directory);
    return role.rung() == Rung.LIVE ? isRunning && surface.holds(path) : !isRunning;
  }

  /**
   * Adds what is missing and overwrites nothing.
   *
   * @throws Failure {@code invalid_config}, naming an entry that the push surface cannot hold
   */
  public void prepare(Path gitProgram) {
    TextFile.createIfMissing(pathOf("default"), Brain.class, "default.md");
    TextFile.createIfMissing(directory.resolve("runners/example.sh"), Brain.class, "example.sh");
    new Git(gitProgram, directory).createIfMissing("Start the brain");
    surface.prepare();
  }

  /**
   * The role as its file is now.
   *
   * @throws Failure {@code unknown_role} or {@code invalid_role}
   */
  public Role role(String name) {
    if (!ROLE_NAME.matcher(name).matches()) {
      throw Failure.invalid(
          "unknown_role",
          "A role's name is up to 64 letters from A to Z, digits, dots, hyphens and underscores.");
    }
    return parse(name, fileOf(name).read(pathOf(name)).orElseThrow(() -> unknown(name)));
  }

  /**
   * The role that {@code source} describes. The same text gives the same instance while in use.
   *
   * @throws Failure {@code invalid_role}
   */
  public Role parse(String name, String source) {
    return parsed.get(
        new RoleText(name, source),
        _ -> RoleFile.parse(fileOf(name), name, source, directory, config));
  }

  /** In alphabetical order, valid or not. */
  public List<String> roleNames() {
    return NamedFiles.ofMarkdown(roles).names();
  }

  private Failure unknown(String name) {
    return Failure.invalid(
        "unknown_role",
        "There is no role \"%s\" in %s. %s"
            .formatted(name, roles, NamedFiles.ofMarkdown(roles).advice(name, roleNames())));
  }

  private Path pathOf(String name) {
    return roles.resolve(name + EXTENSION);
  }

  private static TextFile fileOf(String name) {
    return new TextFile("brain/roles/" + name + EXTENSION, "invalid_role");
  }
}
