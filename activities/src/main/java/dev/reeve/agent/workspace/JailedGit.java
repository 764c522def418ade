package dev.reeve.agent.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.reeve.agent.tool.Jails;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.project.Workplace;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Transcript;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs git on a repository that an agent may have written to. It runs in a jail, so a link or a
 * setting planted there reaches nothing else, and with hooks and monitors off.
 */
public final class JailedGit {
  private static final int OUTPUT_LIMIT = 256 << 20;
  private static final String PROLOGUE =
      """
      set -euo pipefail
      read -r PATH
      export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_NO_LAZY_FETCH=1 \
        GIT_NO_REPLACE_OBJECTS=1 GIT_OPTIONAL_LOCKS=0 LC_ALL=C GIT_CONFIG_COUNT=0
      setting() {
        export "GIT_CONFIG_KEY_$GIT_CONFIG_COUNT=$1" "GIT_CONFIG_VALUE_$GIT_CONFIG_COUNT=$2"
        GIT_CONFIG_COUNT=$((GIT_CONFIG_COUNT + 1))
      }
      setting core.hooksPath /dev/null
      setting core.fsmonitor false
      refuse() { echo "$*" >&2; exit 1; }
      """;

  private final Jails jails;
  private final Path tools;
  private final Path scratch;

  /** {@code scratch} serves as home and temp, in place of a session's. */
  public JailedGit(Jails jails, Path tools, Path scratch) {
    this.jails = jails;
    this.tools = tools;
    this.scratch = scratch;
  }

  Path program() {
    return tools.resolve("bin/git");
  }

  public List<String> lines(Path directory, String script) throws InterruptedException {
    return new String(run(directory, List.of(), script, List.of(), new byte[0]), UTF_8)
        .lines()
        .toList();
  }

  /** The script reads each argument as a line, and then the data. */
  public byte[] run(
      Path directory, List<Mount> mounts, String script, List<String> arguments, byte[] data)
      throws InterruptedException {
    var place = new Workplace("git", null, directory, scratch, scratch, scratch, scratch);
    Transcript ran = transcript(place, mounts, script, arguments, data, OUTPUT_LIMIT);
    if (ran.exit().code() != 0) {
      throw Failure.conflict("git_failed", ran.stderr().text().strip());
    }
    if (!ran.stdout().complete()) {
      throw Failure.tooLarge("git_failed", "git gave more than 256 MiB.");
    }
    return ran.stdout().bytes();
  }

  /** The same in this workplace, for a caller that words the failures itself. */
  public Transcript transcript(
      Workplace place,
      List<Mount> mounts,
      String script,
      List<String> arguments,
      byte[] data,
      int outputLimit)
      throws InterruptedException {
    var lines = new StringBuilder(tools.resolve("bin") + ":/usr/bin:/bin\n");
    arguments.forEach(argument -> lines.append(argument).append('\n'));
    byte[] input = Bytes.concat(lines.toString().getBytes(UTF_8), data);
    return jails.inspect(place, mounts, PROLOGUE + script, input, outputLimit);
  }
}
