package dev.reeve.cli.turn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.cli.rest.Decision;
import dev.reeve.cli.rest.Decision.Scope;
import dev.reeve.cli.screen.Printed;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InlineApproverTest {
  private final List<Decision> decisions = new ArrayList<>();

  @Test
  void theAnswersAreUnderstood() {
    assertThat(InlineApprover.parse(" O ")).contains(Decision.approve(Scope.ONCE));
    assertThat(InlineApprover.parse("session")).contains(Decision.approve(Scope.SESSION));
    assertThat(InlineApprover.parse("p prefix npm test"))
        .contains(new Decision(true, Scope.PROJECT, "npm test", ""));
    assertThat(InlineApprover.parse("o prefix npm test")).isEmpty();
    assertThat(InlineApprover.parse("a")).contains(Decision.approve(Scope.ALWAYS));
    assertThat(InlineApprover.parse("no, use staging")).contains(Decision.deny("use staging"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a bad idea", "yes, but not in production", "stop"})
  void nothingElseIsAnAnswer(String line) {
    assertThat(InlineApprover.parse(line)).isEmpty();
  }

  @Test
  void anUnclearLineIsAskedAgain() {
    assertThat(converse("what?\r\nd not today\r\n", false, 2)).contains("Type one of the letters");
    assertThat(decisions).containsExactly(Decision.deny("not today"));
  }

  @Test
  void theEndOfTheInputDecidesNothingAndSaysHowToAnswer() {
    assertThat(converse("", false, 1)).contains("reeve approvals approve a1 --version 3");
    assertThat(decisions).isEmpty();
  }

  @Test
  void whatWasTypedBeforeTheCardAppearedDoesNotApproveIt() {
    converse("always\n", true, 1);

    assertThat(decisions).isEmpty();
  }

  private String converse(String input, boolean terminal, int prompts) {
    return Printed.by(screen -> {
      var keys = new Keyboard(new ByteArrayInputStream(input.getBytes(UTF_8)), terminal, screen);
      var approver = new InlineApprover(screen, keys);
      var typed = new Semaphore(0);
      approver.ask(Printed.json("{'id': 'a1', 'version': 3}"), typed::release);
      for (int i = 0; i < prompts; i++) {
        typed.acquireUninterruptibly();
        approver.answer().ifPresent(decisions::add);
      }
    });
  }
}
