package dev.reeve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExamplesTest {
  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|[^ )]+");

  @ParameterizedTest
  @MethodSource("dev.reeve.cli.Examples#all")
  void anExampleIsRightUsage(String example) {
    String[] arguments =
        WORD.matcher(example.substring(example.indexOf("reeve ") + "reeve ".length()))
            .results()
            .map(word -> word.group().replace("\"", ""))
            .toArray(String[]::new);
    assertThat(Main.commands(arguments).parseArgs(arguments).hasSubcommand()).isTrue();
  }

  @Test
  void helpEndsWithTheExamplesOfItsOwnCommand() {
    var run = Main.commands("run").getSubcommands().get("run");
    assertThat(run.getUsageMessage())
        .contains("Examples:\n  reeve run \"Fix")
        .doesNotContain("reeve runs");
  }
}
