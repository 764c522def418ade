package dev.reeve.assembly;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.tool.Jails;
import dev.reeve.resource.program.Installer;
import dev.reeve.resource.program.Programs;
import dev.reeve.resource.project.Workplace;
import java.nio.file.Path;

/** Wires the finding and installing of the vendors' CLIs. */
public final class ProgramsFeature {
  private static final int LONGEST_ANSWER = 4 * 1024 * 1024;

  private ProgramsFeature() {}

  static Programs programs(Site site, Jails jails) {
    Path empty = directory(site).resolve("empty");
    var place = new Workplace("programs", null, empty, empty, empty, empty, empty);
    return new Programs(
        directory(site),
        site.environment(),
        (mounts, script, input) ->
            jails.inspect(place, mounts, script, input.getBytes(UTF_8), LONGEST_ANSWER));
  }

  public static Installer installer(Resources resources) {
    Site site = resources.site();
    return new Installer(resources.programs(), directory(site), site.tools(), site.environment());
  }

  private static Path directory(Site site) {
    return site.home().resolve("harnesses");
  }
}
