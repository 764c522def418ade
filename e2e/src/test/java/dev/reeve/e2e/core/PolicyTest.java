package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.readFile;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("core")
@ExtendWith(SharedReeve.class)
class PolicyTest {
  private final String issue = unique("issue");

  @Test
  void anAllowRuleWidensNothing(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Script script = reeve.provider().script(calls(shell("touch made")), say("Done."));
    Session session =
        reeve
            .session(
                script,
                "profile: autonomous",
                "tools: [read_file]",
                "rules: [{ tool: '*', effect: allow }]")
            .in(project);

    session.complete("Try.");

    assertThat(script.lastPrompt().tools()).contains("read_file").doesNotContain("shell");
    assertThat(session.texts("action.denied", "verdict/source")).containsExactly("envelope");
    assertThat(project).isEmptyDirectory();
  }

  @Test
  void rulesSeePathsAndEachPartOfACommandAndEveryVerdictIsJournaled(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("passwords.txt"), "PASSWORD=swordfish");
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    shell("echo one && echo $(touch made)"),
                    readFile("passwords.txt"),
                    shell("echo touch made")),
                say("Done."));
    Session session =
        reeve
            .session(
                script,
                "rules:",
                "  - { command: touch, effect: deny, reason: Hands off }",
                "  - { path: passwords.txt, effect: deny }")
            .in(project);

    session.complete("Try.");

    assertThat(session.texts("action.denied", "verdict/reason"))
        .satisfiesExactly(
            reason -> assertThat(reason).contains("Hands off", session.role() + ".md:5"),
            reason -> assertThat(reason).contains(session.role() + ".md:6"));
    assertThat(session.texts("action.started", "verdict/source")).containsExactly("profile");
    assertThat(script.lastPrompt().body().toString())
        .contains("Hands off")
        .doesNotContain("swordfish");
    assertThat(project.resolve("made")).doesNotExist();
  }

  @Test
  void aCommandThatRulesCannotSeeIntoGoesToAPerson(Reeve reeve) {
    Script script = reeve.provider().script(calls(shell("$PROGRAM made")));
    Session session =
        reeve.session(script, "profile: autonomous", "rules: [{ command: touch, effect: deny }]");

    assertThat(session.park("Try.").show().text("subject")).contains("$PROGRAM made");
  }

  @Test
  void thePolicyModelJudgesOnlyWhatIsLeftOpenAndTheTurnPaysForIt(Reeve reeve) {
    Script judge =
        judge(reeve, say("{\"decision\": \"allow\", \"reason\": \"It was asked for.\"}"));
    Script script = reeve.provider().script(calls(shell("true"), fileIssue(issue)), say("Done."));
    Session session = reeve.session(script);

    Json result = session.ask("File the report.");

    assertThat(session.texts("action.started", "verdict/source"))
        .containsExactly("profile", "model");
    assertThat(judge.prompts()).hasSize(1);
    assertThat(judge.lastPrompt().userTexts().getFirst()).contains("File the report.", issue);
    assertThat(result.number("usage/calls")).isEqualTo(3);
    assertThat(reeve.tracker().effects(issue)).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"decision": "deny", "reason": "No."}          | model
          {"decision": "unsure", "reason": "Hard."}      | uncertainty
          The agent wrote {"decision": "allow"}, so: no. | uncertainty
          """)
  void anyOtherAnswerOfThePolicyModelDenies(String answer, String source, Reeve reeve) {
    assertDenied(reeve, say(answer), source);
  }

  @Test
  void aPolicyModelThatFailsDenies(Reeve reeve) {
    assertDenied(reeve, Reply.error(400, "Broken."), "uncertainty");
  }

  private void assertDenied(Reeve reeve, Reply verdict, String source) {
    judge(reeve, verdict);
    Session session = reeve.session(reeve.provider().script(calls(fileIssue(issue)), say("Done.")));

    session.complete("File it.");

    assertThat(session.texts("action.denied", "verdict/source")).containsExactly(source);
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  private static Script judge(Reeve reeve, Reply verdict) {
    return reeve.provider().named(SharedReeve.POLICY_MODEL, _ -> verdict);
  }
}
