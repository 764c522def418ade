package dev.reeve.automation.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ManifestTest {
  private static final String TASK = "tasks: {a: {prompt: Go., check: 'true'}}\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          policy: {confidence: 95} | a number from 0 to 1
          policy: {confidence: 1} | less than 1
          policy: {replicates: 501} | from 1 to 500
          policy: {inputs: 3} | unknown key
          budget: {trial: {time: 3}} | a unit
          """)
  void aBadThresholdIsNamedWithItsLine(String line, String problem) {
    assertThatThrownBy(() -> readAll(TASK + line))
        .hasMessageStartingWith("mine.yaml:2")
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"../out", "/etc/passwd", ".git/hooks/pre-commit", "a//b", "dir", "a/./b"})
  void noFileLeavesTheWorkspace(String path) {
    assertThatThrownBy(() -> Fixture.ofPrompt("default", "Go.", Map.of(path, "", "dir/file", "")))
        .hasMessageContaining("cannot be a file");
  }

  @Test
  void anAmountThatIsNotGivenKeepsItsBound() {
    Manifest manifest = read(TASK + "budget: {trial: {calls: 7}}");
    assertThat(manifest.eachTrial().calls()).isEqualTo(7);
    assertThat(manifest.eachTrial().workMillis()).isEqualTo(read(TASK).eachTrial().workMillis());
  }

  @Test
  void theFoundryRefusesWithoutRepeatingACheck() {
    JsonNode answer =
        Json.MAPPER.readTree("{\"nearTransfer\": {\"prompt\": \"Go.\", \"check\": [\"hidden\"]}}");
    assertThatThrownBy(() -> Foundry.tasks(answer, "default"))
        .isInstanceOf(Failure.class)
        .hasMessageNotContaining("hidden");
  }

  @Property(seed = "10", tries = 300)
  void anyValueIsReadOrRefusedWithItsFile(
      @ForAll("values") String value, @ForAll("places") String place) {
    try {
      assertThat(readAll(place.formatted(value))).isPositive();
    } catch (Failure refusal) {
      assertThat(refusal.getMessage()).startsWith("mine.yaml:");
    }
  }

  @Provide
  Arbitrary<String> values() {
    return Arbitraries.oneOf(
        Arbitraries.of("", "0", "2", "0.5", "-1", "true", "[a]", "{a: b}", "{a: }", "1e9", "~"),
        Arbitraries.strings().ascii().ofMaxLength(12));
  }

  @Provide
  Arbitrary<String> places() {
    return Arbitraries.of(
        "tasks: %s",
        "tasks: {a: %s}",
        "tasks: {a: {prompt: Go., check: %s}}",
        "tasks: {a: {prompt: Go., check: x, files: %s}}",
        "tasks: {a: {prompt: Go., check: x, protected: %s}}",
        TASK + "policy: {replicates: %s}",
        TASK + "policy: {confidence: %s}",
        TASK + "budget: {total: {usd: %s}}");
  }

  private static long readAll(String text) {
    Manifest manifest = read(text);
    return manifest.thresholds(manifest.tasks(null).size(), true).replicates()
        + manifest.eachTrial().calls()
        + manifest.allTrials().calls();
  }

  private static Manifest read(String text) {
    return Manifest.ofBenchmark(
        YamlValue.parse(new TextFile("mine.yaml", "invalid_benchmark"), text));
  }
}
