package dev.reeve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  @ParameterizedTest
  @CsvSource({
    "--help, 0",
    "sessions --help, 0",
    "approvals approve -h, 0",
    "help, 0",
    "help sessions undo, 0",
    "rnu, 2",
    "run, 2",
    "sessions, 2",
    "sessions lst, 2",
    "approvals approve a1 --scope forever, 2"
  })
  void helpSucceedsAndWrongUsageExitsWithTwo(String command, int exitCode) {
    assertThat(Main.execute(command.split(" ", -1))).isEqualTo(exitCode);
  }

  @Test
  void aTaskWithoutQuotesIsToldSoInAFewLines() {
    assertThat(complaint("run", "fix", "the", "test"))
        .contains("'the', 'test'", "needs quotes", "`reeve run --help`")
        .doesNotContain("Return at once");
  }

  @Test
  void aMisspeltVerbGetsTheNearestOne() {
    assertThat(complaint("sessions", "lst")).contains("Did you mean \"list\"?");
  }

  private static String complaint(String... arguments) {
    var err = new StringWriter();
    Main.commands(arguments).setErr(new PrintWriter(err)).execute(arguments);
    return err.toString();
  }
}
