package dev.reeve.cli.server;

import dev.reeve.base.json.Json;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = {
      "Check the home, the jail, vendors' CLIs, roles, provider keys, MCP servers and Telegram.",
      "In a project, also list its registries and warn of what cannot work in the jail.",
      "Exits 1 if anything would stop Reeve or a role from working."
    })
public final class DoctorCommand implements Callable<Integer> {
  private record Report(boolean ok, List<Checkup.Finding> checks) {}

  @Mixin private Output output;

  @Option(
      names = "--dir",
      paramLabel = "PATH",
      description = "The project to check. Default: the current directory, if it is one.")
  private @Nullable Path directory;

  @Override
  public Integer call() throws InterruptedException {
    List<Checkup.Finding> findings = new Checkup(new Host(System.getenv()), directory).run();
    boolean ok = findings.stream().noneMatch(finding -> finding.status() == Checkup.Status.FAIL);
    output.print(
        Json.MAPPER.valueToTree(new Report(ok, findings)), screen -> print(screen, findings));
    return ok ? 0 : 1;
  }

  private static void print(Screen screen, List<Checkup.Finding> findings) {
    int width = findings.stream().mapToInt(finding -> finding.name().length()).max().orElse(0) + 2;
    for (Checkup.Finding finding : findings) {
      switch (finding.status()) {
        case OK -> screen.write(Style.GOOD, "ok    ");
        case WARN -> screen.write(Style.ATTENTION, "warn  ");
        case FAIL -> screen.write(Style.BAD, "fail  ");
      }
      String detail = finding.detail().replace("\n", "\n" + " ".repeat(6 + width));
      screen.write(
          Style.NORMAL,
          finding.name() + " ".repeat(width - finding.name().length()) + detail + "\n");
    }
  }
}
