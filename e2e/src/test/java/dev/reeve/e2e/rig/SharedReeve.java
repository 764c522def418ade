package dev.reeve.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Fixtures;
import dev.reeve.e2e.harnesses.Agent;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a test method the one Reeve that most tests share. They run one at a time, and may end it
 * only with {@link Reeve#kill}. Its reeve.yaml names two models, for which a test may set a script.
 */
public final class SharedReeve implements ParameterResolver {
  public static final String POLICY_MODEL = "judge";

  /** On every API, a token costs 2 micro-dollars in, 10 out and 1 from the cache. */
  public static final String PRICED_MODEL = "priced";

  /** The name of a program that is installed under the user's home, and is on their PATH. */
  public static final String HOME_PROGRAM = "greet";

  private static final String SETTINGS =
      """
      timing: { sweep: 500ms, idle: 2s, connection-wait: 5s }
      policy: { model: "native:chat/judge" }
      prices:
        chat/priced: { input: 2, output: 10, cache-read: 1 }
        responses/priced: { input: 2, output: 10, cache-read: 1 }
        claude/priced: { input: 2, output: 10, cache-read: 1 }
      """;

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Reeve.class;
  }

  @Override
  public Reeve resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Fixtures.moveOn(context);
    Reeve reeve = Fixtures.shared(context, Reeve.class, SharedReeve::create);
    if (reeve.server() == null) {
      reeve.up();
    }
    assertThat(reeve.server().process().isAlive()).as(reeve.server()::output).isTrue();
    return reeve;
  }

  private static Reeve create() {
    var reeve = new Reeve();
    install(reeve.machine());
    Agent.installAll(reeve);
    reeve.configure(SETTINGS);
    return reeve;
  }

  private static void install(Machine machine) {
    Path bin = machine.userHome().resolve("toolchain/bin");
    Path program =
        machine.write(bin.resolve(HOME_PROGRAM), "#!/bin/sh\necho hello from the toolchain\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    machine.environment().compute("PATH", (_, path) -> bin + ":" + path);
  }
}
