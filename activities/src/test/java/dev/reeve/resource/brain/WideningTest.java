package dev.reeve.resource.brain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.TextFile;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("improvement")
class WideningTest {
  private static final List<String> EFFECTS = List.of("deny", "ask", "allow");

  private record Line(int tool, int effect) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          profile: manual                     | runner: a
          profile: guarded                    | profile: autonomous
          rung: isolated                      | rung: propose
          tools: [shell]                      | runner: a
          runner: a                           | tools: [shell, improve]
          runner: a                           | mcp: [tracker]
          focus: [shell]                      | runner: a
          focus: [shell]                      | focus: [shell, read_file]
          network: none                       | runner: a
          network: [a.example]                | network: [a.example, unrestricted]
          secrets: {A: [a.example]}           | secrets: {A: [a.example, b.example]}
          runner: a                           | secrets: {A: [a.example]}
          runner: a                           | unmask: [.env]
          budget: {turn: {calls: 5}}          | budget: {turn: {calls: 6}}
          budget: {turn: {calls: 5, usd: 1}}  | budget: {turn: {calls: 5}}
          rules: [{tool: a, effect: deny}]    | rules: [{tool: a, effect: allow}, {tool: a, effect: deny}]
          rules: [{tool: a, effect: deny}]    | runner: a
          """)
  void oneWayIsWiderAndTheOtherIsNot(String narrow, String wide) {
    assertThat(between(narrow, wide)).hasSize(1);
    if (!wide.contains("improve") && !wide.startsWith("rung")) {
      assertThat(between(wide, narrow)).isEmpty();
    }
  }

  @Test
  void rulesThatPassNeverAllowMore() {
    var random = new Random(10);
    int passed = 0;
    for (int round = 0; round < 2_000; round++) {
      List<Line> was = rules(random);
      List<Line> now = rules(random);
      if (between(yaml(was), yaml(now)).isEmpty()) {
        passed++;
        for (int tool = 1; tool <= 2; tool++) {
          for (int byProfile = 1; byProfile <= 2; byProfile++) {
            assertThat(effect(now, tool, byProfile))
                .as("%s to %s", was, now)
                .isLessThanOrEqualTo(effect(was, tool, byProfile));
          }
        }
      }
    }
    assertThat(passed).isGreaterThan(200);
  }

  private static List<Line> rules(Random random) {
    return Stream.generate(() -> new Line(random.nextInt(3), random.nextInt(3)))
        .limit(random.nextInt(4))
        .toList();
  }

  /** Tool 0 stands for all. */
  private static int effect(List<Line> rules, int tool, int otherwise) {
    return rules.stream()
        .filter(rule -> rule.tool() == 0 || rule.tool() == tool)
        .map(Line::effect)
        .findFirst()
        .orElse(otherwise);
  }

  private static String yaml(List<Line> rules) {
    return rules.stream()
        .map(rule -> "{tool: t%d, effect: %s}".formatted(rule.tool(), EFFECTS.get(rule.effect())))
        .collect(Collectors.joining(", ", "rules: [", "]"));
  }

  private static List<String> between(String before, String after) {
    String role = "---\n%s\n---\nWork.";
    return Widening.between(
        new TextFile("role", "invalid"), role.formatted(before), role.formatted(after));
  }
}
