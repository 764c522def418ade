package dev.reeve.resource.program;

import dev.reeve.base.failure.Failure;
import org.jspecify.annotations.Nullable;

/** What a user is told of a CLI. It has either a version or an error. */
public record Installation(
    String name,
    String title,
    String pinnedVersion,
    @Nullable String version,
    Program.@Nullable Source source,
    @Nullable String path,
    @Nullable String error) {

  public static Installation of(Cli cli, Programs programs) throws InterruptedException {
    Program program = null;
    String version = null;
    String error = null;
    try {
      program = programs.require(cli);
      version = programs.version(program);
    } catch (Failure failure) {
      error = failure.getMessage();
    }
    return new Installation(
        cli.harness(),
        cli.title(),
        cli.pinnedVersion(),
        version,
        program == null ? null : program.source(),
        program == null ? null : program.executable().toString(),
        error);
  }
}
