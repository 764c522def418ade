package dev.reeve.automation.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import dev.reeve.automation.trigger.TriggerReader;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.schema.JsonSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ScenarioFileTest {
  private static final JsonSchema PUBLISHED = new JsonSchema(Scenarios.schema());
  private static final Path STORED =
      Path.of("src/test/resources/dev/reeve/automation/scenario/stored");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {}                                                       | has one of prompt
          {prompt: a, steps: {a: {run: b}}}                        | has one of prompt
          steps: {a: {run: x, prompt: y}}                          | has both prompt and run
          steps: {a: {rnu: x}}                                     | Did you mean "run"?
          steps: {a: {retries: 1}}                                 | goes only with
          steps: {a: {run: "echo ${{ inputs.x }}"}}                | Put it under env
          steps: {a: {run: x, env: {"A B": 1}}}                    | a name here is
          steps: {a: {run: x, needs: b}, b: {run: x, needs: a}}    | a > b > a
          steps: {a: {run: x, needs: [nothing]}}                   | which is no step
          steps: {a: {run: x}, b: {prompt: "${{ steps.a.text }}"}} | Add it to needs
          steps: {a: {prompt: "${{ size(steps) }}"}}               | must name a step
          steps: {a: {prompt: "${{ inputs.x }}"}}                  | not declared
          steps: {a: {prompt: "${{ item }}"}}                      | for-each
          steps: {a: {prompt: "${{ 1 + }}"}}                       | not valid CEL
          steps: {a: {prompt: "${{ 1"}}                            | has no }}
          steps: {a: {prompt: "Hello {{ inputs.x }}"}}             | stands within ${{ }}
          {steps: {a-b: {run: x}}, result: "${{ steps.a-b }}"}     | a name with a hyphen
          {prompt: x, result: "${{ steps.main.stdout }}"}          | no field of the result
          {prompt: x, result: "${{ steps.main.outputs.o }}"}       | no output of main
          steps: {a: {}, b: {needs: a, if: steps.a.status == 'ok'}} | no status of a
          steps: {a: {run: x, outputs: {o: {file: ../x}}}}         | no directory
          steps: {a: {run: x, outputs: {o: {schema: {type: 1}}}}}  | not a usable JSON Schema
          steps: {a: {set: &self {x: *self}}}                      | too large
          states: {a: {run: x}}                                    | either next or end
          states: {a: {end: succeeded}, b: {end: failed}}          | nothing leads to this state
          states: {a: {next: [{to: a}, {to: a}]}}                  | never taken
          states: {a: {event: e, next: a, on-timeout: a}}          | only with timeout
          {prompt: a, inputs: {n: {type: integer, default: x}}}    | the default does not match
          """)
  void aMistakeIsNamedWithItsLine(String source, String advice) {
    assertThatThrownBy(() -> Scenario.parse("job", source))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("brain/scenarios/job.yaml:1: ")
        .hasMessageContaining(advice);
  }

  @Test
  void thePublishedSchemaHasTheKeysThatTheReaderHas() {
    JsonNode schema = Scenarios.schema();

    assertThat(schema.path("properties").propertyNames()).hasSameElementsAs(ScenarioFile.KEYS);
    assertThat(keys(schema, "step")).hasSameElementsAs(ScenarioFile.STEP_KEYS);
    assertThat(keys(schema, "state")).hasSameElementsAs(ScenarioFile.STATE_KEYS);
    assertThat(problems("steps: {a: {rnu: x}}")).isNotEmpty();
  }

  @Test
  void theExamplesParseAndMatchThePublishedSchema() throws IOException {
    try (var files = Files.newDirectoryStream(Path.of("../docs/examples"), "*.yaml")) {
      assertThat(ImmutableList.copyOf(files))
          .isNotEmpty()
          .allSatisfy(file -> {
            assertThat(Scenario.parse("example", Files.readString(file)).steps()).isNotEmpty();
            assertThat(problems(Files.readString(file))).isEmpty();
          });
    }
  }

  @Test
  void storedScenariosStayReadableAndUseEveryKey() throws IOException {
    Set<String> used = new HashSet<>();
    try (var files = Files.newDirectoryStream(STORED)) {
      for (Path file : files) {
        String source = Files.readString(file);
        Scenario scenario = ScenarioFile.read("job", source).scenario();
        assertThatCode(() -> TriggerReader.check(scenario)).doesNotThrowAnyException();
        used.addAll(YamlValue.parse(ScenarioFile.fileOf("job"), source).entries().keySet());
        scenario.steps().values().forEach(step -> used.addAll(step.source().entries().keySet()));
      }
    }
    assertThat(used)
        .containsAll(ScenarioFile.KEYS)
        .containsAll(ScenarioFile.STEP_KEYS)
        .containsAll(ScenarioFile.STATE_KEYS);
  }

  @Test
  void aStoredScenarioIsNotHeldToTheChecksOfItsGraph() {
    var reading = ScenarioFile.read("job", "states: {a: {end: succeeded}, b: {end: failed}}");

    assertThat(reading.scenario().steps()).containsOnlyKeys("a", "b");
    assertThatThrownBy(reading.checked()::get).hasMessageContaining("nothing leads to this state");
  }

  @Property(seed = "9", tries = 300)
  void aDamagedFileParsesOrFailsWithItsLine(
      @ForAll @IntRange(max = 5_000) int place,
      @ForAll @IntRange(max = 30) int cut,
      @ForAll @IntRange(min = 9, max = 126) int put)
      throws IOException {
    var text = new StringBuilder(Files.readString(Path.of("../docs/examples/release.yaml")));
    text.replace(place % text.length(), place % text.length() + cut, Character.toString(put));

    try {
      assertThat(Scenario.parse("job", text.toString()).steps()).isNotEmpty();
    } catch (Failure refused) {
      assertThat(refused.getMessage()).matches("(?s)brain/scenarios/job.yaml:\\d+: .*");
    }
  }

  private static List<String> keys(JsonNode schema, String definition) {
    return Stream.of("work", definition)
        .flatMap(name -> schema.at("/$defs/" + name + "/properties").propertyNames().stream())
        .toList();
  }

  private static List<String> problems(String source) {
    return PUBLISHED.problems(YamlValue.parse(ScenarioFile.fileOf("job"), source).json());
  }
}
