package dev.reeve.agent.build;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.reeve.agent.build.Surveys.Survey;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Furnishings;
import dev.reeve.agent.tool.Jails;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.govern.gate.Registries;
import dev.reeve.record.action.Reach;
import dev.reeve.resource.project.Workplace;
import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets package managers up in the jail, and knows where they will fetch from. */
public final class Builds implements Furnisher {
  static final int PROXY_PORT = 3128;

  private static final Logger LOG = LoggerFactory.getLogger(Builds.class);
  private static final int FIRST_UNPRIVILEGED_PORT = 1024;
  private static final String LEASE = "lease.sh";

  /**
   * Gradle asks for a lock over loopback, which jails do not share, and Yarn 1 takes none. So each
   * command holds the first free copy of their caches for as long as it lives.
   */
  private static final String LEASE_SCRIPT =
      """
      unset BASH_ENV
      for _copy in %s/leased-{1..16}; do
        exec {_lease}>>"$_copy.lock" || break
        if flock -n "$_lease" 2>/dev/null; then
          export GRADLE_USER_HOME=${GRADLE_USER_HOME:-$_copy/gradle}
          [[ $YARN_CACHE_FOLDER == ~/.cache/yarn ]] && YARN_CACHE_FOLDER=$_copy/yarn
          break
        fi
        exec {_lease}>&-
      done
      unset _copy _lease
      """
          .formatted(JailSettings.CACHE);

  private record Outlook(JailSettings settings, Survey survey) {}

  private final Jails jails;
  private final Path directory;
  private final UserHome user;
  private final Map<String, String> configured;
  private final List<PackageManager> managers;
  private final Surveys surveys;
  private final SettingsFiles files;
  private final Cache<ToolContext, Outlook> outlooks = Caffeine.newBuilder().weakKeys().build();
  private final Cache<ToolContext, Path> prepared = Caffeine.newBuilder().weakKeys().build();

  /**
   * @param directory for generated files, in Reeve's home
   * @param environment the user's
   * @param configured the variables that the operator gives every jail, which prevail
   */
  public Builds(
      Jails jails,
      Path directory,
      Map<String, String> environment,
      Map<String, String> configured) {
    this.jails = jails;
    this.directory = directory;
    this.user = new UserHome(environment);
    this.configured = configured;
    this.managers = managers(new InstalledTools(jails, directory.resolve("empty")));
    this.surveys = new Surveys(jails, managers);
    this.files = new SettingsFiles(directory.resolve("settings"));
  }

  static List<PackageManager> managers(ToolDefaults defaults) {
    return List.of(
        new Npm(defaults),
        new Maven(defaults),
        new Gradle(defaults),
        new Pip(defaults),
        new Cargo(),
        new Submodules());
  }

  /** Never fails: at worst, each host raises a card of its own. */
  public Registries registries(ToolContext context) {
    try {
      return outlook(context).survey().needs().registries();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Registries.NONE;
    }
  }

  @Override
  public void furnish(ToolContext context, Furnishings jail) throws InterruptedException {
    if (!jail.runsCommand()) {
      return;
    }
    Outlook outlook = outlook(context);
    Workplace workplace = context.workplace();
    Path generated = prepared.get(context, _ -> prepare(workplace, outlook.settings()));
    jail.mount(new Mount(generated, JailSettings.DIRECTORY, false));
    jail.mount(new Mount(workplace.cache(), JailSettings.CACHE, true));
    if (outlook.settings().files.containsKey(Cargo.FILE)) {
      // Cargo reads the settings of every directory above the project.
      jail.mount(new Mount(generated.resolve(Cargo.FILE), Path.of("/.cargo/config.toml"), false));
    }
    jail.variable(Maven.SESSION_VARIABLE, Digests.of(workplace.owner()).substring(0, 16));
    boolean hasNetwork = !(context.role().network() instanceof Reach.None);
    furnishFor(outlook.survey().files(), workplace, hasNetwork, jail);
    Maps.filterKeys(outlook.settings().variables, name -> !configured.containsKey(name))
        .forEach(jail::variable);
    if (hasNetwork) {
      outlook.survey().needs().registries().endpoints().stream()
          .filter(endpoint -> endpoint.host().equals(Addresses.LOOPBACK))
          .map(Registries.Endpoint::port)
          .filter(port -> port >= FIRST_UNPRIVILEGED_PORT && port != PROXY_PORT)
          .forEach(jail::forwardToHost);
    }
  }

  /** Whether the directory is a repository, or has the manifest of a known package manager. */
  public boolean isProject(Path workspace) {
    return Files.exists(workspace.resolve(".git")) || surveys.isRoot(workspace);
  }

  /** What of the project in this directory would not work in the jail. */
  public Diagnosis diagnose(Path workspace) throws InterruptedException {
    Path scratch = directory.resolve("diagnosis");
    var place = new Workplace("doctor", null, workspace, scratch, scratch, scratch, scratch);
    JailSettings settings = settings(Set.of());
    return Diagnosis.of(jails, place, settings, surveys.of(place, settings));
  }

  /** What would disturb other tools, or cost time, in a project that has no use for it. */
  private static void furnishFor(
      ProjectFiles project, Workplace workplace, boolean hasNetwork, Furnishings jail) {
    boolean hasModernYarn = !project.named(".yarnrc.yml").isEmpty();
    boolean hasClassicYarn = !hasModernYarn && !project.named("yarn.lock").isEmpty();
    if (hasClassicYarn) {
      jail.variable("YARN_CACHE_FOLDER", workplace.home().resolve(".cache/yarn").toString());
    }
    if (hasClassicYarn || !project.named(Gradle.SCRIPTS).isEmpty()) {
      jail.variable("BASH_ENV", JailSettings.DIRECTORY.resolve(LEASE).toString());
    }
    if (!project.named("pnpm-lock.yaml").isEmpty()) {
      // Without it pnpm would keep its store in the workspace, the nearest place it can link from.
      jail.variable("npm_config_store_dir", JailSettings.CACHE.resolve("pnpm").toString());
    }
    if (hasModernYarn && hasNetwork) {
      jail.variable("YARN_HTTP_PROXY", "http://" + Addresses.LOOPBACK + ":" + PROXY_PORT);
      jail.variable("YARN_HTTPS_PROXY", "http://" + Addresses.LOOPBACK + ":" + PROXY_PORT);
    }
  }

  private Outlook outlook(ToolContext context) throws InterruptedException {
    Outlook outlook = outlooks.getIfPresent(context);
    if (outlook == null) {
      JailSettings settings = settings(context.role().secrets().keySet());
      settings.problems.forEach(it -> LOG.warn("Jails go without the user's settings: {}", it));
      outlook = new Outlook(settings, survey(context.workplace(), settings));
      outlooks.put(context, outlook);
    }
    return outlook;
  }

  private Survey survey(Workplace workplace, JailSettings settings) throws InterruptedException {
    try {
      if (surveys.hasManifest(workplace.workspace())) {
        return surveys.of(workplace, settings);
      }
    } catch (RuntimeException | StackOverflowError e) {
      LOG.warn("Could not find the registries of {}", workplace.workspace(), e);
    }
    return Survey.empty(workplace.workspace());
  }

  private JailSettings settings(Set<String> secrets) {
    var settings = new JailSettings(Sets.union(secrets, configured.keySet()));
    settings.cache("XDG_CACHE_HOME", "xdg");
    settings.cache("pnpm_config_store_dir", "pnpm");
    settings.variables.put("NODE_USE_ENV_PROXY", "1");
    settings.file(LEASE, LEASE_SCRIPT);
    for (PackageManager manager : managers) {
      try {
        manager.carry(user, settings);
      } catch (Failure unreadable) {
        settings.problems.add(String.valueOf(unreadable.getMessage()));
      }
    }
    settings.variables.putAll(configured);
    return settings;
  }

  private Path prepare(Workplace workplace, JailSettings settings) {
    try {
      SettingsFiles.linkFrom(workplace.home());
      return files.write(settings);
    } catch (IOException e) {
      throw new Failure(
          Failure.Kind.UNAVAILABLE,
          "jail_unavailable",
          "The package managers' settings could not be written: " + e,
          e);
    }
  }
}
