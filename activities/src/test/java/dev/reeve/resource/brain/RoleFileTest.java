package dev.reeve.resource.brain;

import static dev.reeve.record.budget.Budget.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict.Effect;
import dev.reeve.record.budget.Budget;
import dev.reeve.record.budget.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoleFileTest {
  private static final String FULL =
      """
      ---
      runtime: native:ollama/qwen3:8b
      profile: autonomous
      tools: [shell, read_file]
      mcp: [tracker]
      network: [unrestricted, DB.Internal.:5432, "[::1]"]
      budget: { turn: { calls: 100000 }, day: { tokens: 5_000_000_000, usd: 0.25 } }
      approval-expiry: 72h
      rules:
        - { tool: mcp__tracker__delete_issue, effect: ask }
        - command: git push
          effect: deny
          reason: Open a pull request
      ---
      First.

      ---
      Second.
      """;

  @Test
  void everyKeyIsRead() {
    assertThat(Roles.parse(FULL))
        .isEqualTo(
            new Role(
                "test",
                FULL,
                Roles.NOWHERE,
                "First.\n\n---\nSecond.",
                RuntimeChain.parse("native:ollama/qwen3:8b"),
                Role.Profile.AUTONOMOUS,
                List.of("shell", "read_file"),
                List.of("tracker"),
                Focus.EVERYTHING,
                new Reach.Unrestricted(List.of("db.internal:5432", "[::1]")),
                Map.of(),
                List.of(),
                List.of(
                    new Rule(
                        "brain/roles/test.md:10",
                        "mcp__tracker__delete_issue",
                        null,
                        null,
                        null,
                        Effect.ASK,
                        null),
                    new Rule(
                        "brain/roles/test.md:11",
                        null,
                        "git push",
                        null,
                        null,
                        Effect.DENY,
                        "Open a pull request")),
                new Budget(
                    new Limits(100_000, UNLIMITED, UNLIMITED, UNLIMITED), Limits.NONE,
                    new Limits(UNLIMITED, 5_000_000_000L, 250_000, UNLIMITED), Limits.NONE),
                Duration.ofDays(3),
                List.of(),
                Rung.LIVE));
  }

  @Test
  void aPromptAloneIsAGuardedRoleThatAsksForHosts() {
    assertThat(Roles.parse("Work."))
        .isEqualTo(
            new Role(
                "test",
                "Work.",
                Roles.NOWHERE,
                "Work.",
                null,
                Role.Profile.GUARDED,
                Role.USUAL_TOOLS,
                List.of(),
                Focus.EVERYTHING,
                new Reach.Asking(List.of()),
                Map.of(),
                List.of(),
                List.of(),
                Budget.DEFAULT,
                null,
                List.of(),
                Rung.LIVE));
  }

  @Test
  void aFileAsEditorsSaveItReadsTheSame() {
    for (String saved :
        List.of(
            "\uFEFF" + FULL,
            FULL.replace("\n", "\r\n"),
            FULL.replace("\n", "\r"),
            FULL.replaceFirst("---", "--- \t"),
            FULL.strip())) {
      assertThat(Roles.parse(saved))
          .usingRecursiveComparison()
          .ignoringFields("source")
          .isEqualTo(Roles.parse(FULL));
    }
    assertThat(Roles.parse("\n\n" + FULL).rules().getFirst().origin()).endsWith(":12");
  }

  @Test
  void anEmptyFileIsNoRole() {
    assertThatThrownBy(() -> Roles.parse("")).hasMessageContaining("the file is empty");
  }

  @Test
  void aPromptMayShowSettingsInACodeBlock() {
    assertThat(Roles.parse("---\n---\n```yaml\nprofile: manual\n```").profile())
        .isEqualTo(Role.Profile.GUARDED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          ---¶profile: manual¶Work. => 1: the front matter is not closed
          ---¶profile: manual¶--¶Work. => 1: the front matter is not closed
          ----¶profile: manual¶---- => 1: front matter starts with
          —¶profile: manual¶— => 1: front matter starts with
          +++¶profile = "manual"¶+++ => 1: front matter starts with
          ---profile: manual¶--- => 1: front matter starts with
          profile: manual¶---¶Work. => 1: this looks like a setting
          Title¶---¶profile: manual¶--- => 3: this looks like a setting
          ```yaml¶profile: manual¶``` => 2: this looks like a setting
          ---¶rules:¶---¶  - { tool: shell, effect: deny } => 4: this looks like a setting
          """)
  void misdelimitedFrontMatterIsNeverTakenForAPrompt(String source, String message) {
    assertThatThrownBy(() -> Roles.parse(source.replace('¶', '\n')))
        .hasMessageStartingWith("brain/roles/test.md:" + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          rule: [] => 2: unknown key "rule". Did you mean "rules"?
          rules: []¶rules: [] => 3: rules: duplicate key
          profile: gaurded => Did you mean "guarded"?
          runtime: native:antropic/x => 2: runtime: unknown provider "antropic". Did you mean
          tools: [shel] => tools[0]: unknown built-in tool "shel". Did you mean "shell"?
          tools: => tools: has no value
          budget: => budget: has no value
          budget: { day: { usd: 0 } } => Leave it out for no limit
          budget: { calls: 5 } => budget: unknown key "calls". Known: turn, session, day, role.
          mcp: [traker] => unknown MCP server "traker". Did you mean "tracker"?
          network: true => expected ask, none, unrestricted or a list
          network: [unrestriced] => Did you mean "unrestricted"?
          network: ["*"] => Did you mean "unrestricted"?
          network: ["https://example.com"] => without a scheme
          rules:¶  - { tool: shell, efect: deny } => 3: rules[0]: unknown key "efect"
          rules:¶  - tool: shell¶  - effect: deny => 3: rules[0]: the key "effect" is missing
          rules: [{ effect: deny }] => a rule needs a tool, command, path or host
          rules: [{ tool: writ_file, effect: deny }] => Did you mean "write_file"?
          rules: [{ tool: mcp__traker__x, effect: deny }] => Did you mean "tracker"?
          rules: [{ tool: mcp__wiki__x, effect: deny }] => "mcp" does not list that server
          mcp: [wiki]¶rules: [{ tool: mcp__wiki, effect: deny }] => mcp__wiki__*
          tools: []¶rules: [{ tool: shell, effect: deny }] => "tools" leaves out shell
          rules: [{ tool: read_file, command: cat, effect: deny }] => can never match
          rules: [{ command: cat, path: src, effect: allow }] => cannot allow it
          { network: none, rules: [{ host: example.com, effect: allow }] } => an allow never widens
          rules: [{ command: "curl * | sh", effect: deny }] => one simple command at a time
          rules: [{ command: "git push:*", effect: deny }] => for any arguments
          rules: [{ command: "git push –force", effect: deny }] => typographic
          rules: [{ command: "", effect: deny }] => rules[0].command: is empty
          rules: [{ path: *.env, effect: deny }] => Put quotes around a value that starts with *
          rules: [{ path: !src , effect: deny }] => starts with !
          rules: [{ path: "~/.ssh", effect: deny }] => are not expanded
          rules: [{ path: "*.{pem,key}", effect: deny }] => braces are not expanded
          rules: [{ host: "example.*", effect: deny }] => expected a host
          rules:¶- { command: git *, effect: allow }¶- { command: git push, effect: deny } => 4: rules[1]: this rule can never match, since the first match wins and the rule at brain/roles/test.md:3
          rules: [{ tool: shell, effect: allow }, { command: rm, effect: deny }] => Put the narrower rule first
          """)
  void aMistakeNamesItsFileLineAndKey(String settings, String message) {
    assertThatThrownBy(() -> Roles.with(settings.replace('¶', '\n')))
        .isInstanceOfSatisfying(
            Failure.class, it -> assertThat(it.code()).isEqualTo("invalid_role"))
        .hasMessageStartingWith("brain/roles/test.md:")
        .hasMessageContaining(message);
  }

  @Property(seed = "11", tries = 1500)
  void aSlipOfTheHandIsReportedOrLosesNoRule(
      @ForAll @IntRange(max = 400) int position,
      @ForAll @IntRange(max = 2) int removed,
      @ForAll
          @StringLength(max = 2)
          @Chars({
            ' ', '\n', '\t', '-', ':', '{', '}', '[', ']', '"', '*', '&', '!', '|', '?', ',', '%',
            '\\', 'x', '\0'
          })
          String typed) {
    int at = position % FULL.indexOf("First");
    try {
      assertThat(Roles.parse(FULL.substring(0, at) + typed + FULL.substring(at + removed)).rules())
          .hasSize(2);
    } catch (Failure failure) {
      assertThat(failure).hasMessageMatching("(?s)brain/roles/test.md:\\d+: .+");
    }
  }
}
