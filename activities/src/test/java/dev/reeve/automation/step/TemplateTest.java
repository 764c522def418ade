package dev.reeve.automation.step;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class TemplateTest {
  @Test
  void aWholeExpressionKeepsItsTypeAndOneInTextBecomesText() {
    String inputs = "{\"n\": 2, \"half\": 0.5, \"none\": null, \"list\": [\"a\"]}";

    assertThat(
            fill(
                "['${{ inputs.n + 1 }}', '${{ inputs.none }}', '${{ inputs.none == null && inputs.half < 1 }}', '${{ inputs.list }}!', no, 010, True]",
                inputs))
        .hasToString("[3,null,true,\"[\\\"a\\\"]!\",\"no\",\"010\",true]");
    assertThat(fill("\"${{ '${{' }} x }}\"", "{}").asString()).isEqualTo("${{ x }}");
  }

  @Property(seed = "9", tries = 200)
  void aValueIsNeverReadAsATemplate(@ForAll String text) {
    String value = "${{ 1 / 0 }}" + text;

    assertThat(fill("'<${{ inputs.x }}>'", Json.write(Map.of("x", value))).asString())
        .isEqualTo("<" + value + ">");
  }

  @Property(seed = "9", tries = 300)
  void aLiteralYieldsItsText(@ForAll @Size(max = 8) List<@IntRange(max = 5) Integer> picks) {
    List<String> pieces = List.of("$", "{", "{{", "}}", " inputs.x", "'");
    String text = picks.stream().map(pieces::get).collect(Collectors.joining("", "a", ""));

    assertThat(fill(Json.write(Template.literal(text)), "{}").asString()).isEqualTo(text);
  }

  @Test
  void loopsAndPatternsAreBoundedWhateverTheInput() {
    String inputs =
        Json.write(Map.of("list", Collections.nCopies(1_000, 1), "text", "a".repeat(50_000) + "!"));

    assertThatThrownBy(
            () -> fill("'${{ inputs.list.all(a, inputs.list.all(b, a == b)) }}'", inputs))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("budget");
    assertThat(fill("\"${{ inputs.text.matches('^(a+)+$') }}\"", inputs).booleanValue()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${{ inputs.text.replace('a', inputs.text) }}",
        "${{ inputs.text.replace('', inputs.text) == '' || true }}",
        "${{ inputs.list.map(i, 'x').join(inputs.text) }}",
        "${{ inputs.list.map(i, inputs.text) }}",
        "${{ inputs.list.map(i, inputs.text.split('')).size() }}",
        "${{ inputs.list.map(i, bytes(inputs.text)).size() }}",
        "${{ '%.2000000000f'.format([1.0]) }}",
        "${{ [inputs.list]DOUBLED }}",
        "MANY"
      })
  void whatWouldUseUpTheMemoryFails(String template) {
    String inputs =
        Json.write(Map.of("list", Collections.nCopies(5_000, 1), "text", "a".repeat(900_000)));
    String text =
        template
            .replace("DOUBLED", ".map(x, [x, x])".repeat(40))
            .replace("MANY", "${{ inputs.text }}".repeat(100));

    assertThatThrownBy(() -> fill(Json.write(text), inputs))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("more than 64 MiB");
  }

  @Test
  void workInProportionToLargeInputsIsAllowed() {
    String inputs = Json.write(Map.of("text", ("a".repeat(200) + "\n").repeat(4_000)));
    String lines = "inputs.text.split('\\n').filter(l, l != '').map(l, l.replace('a', 'bc', 1))";

    assertThat(fill(Json.write("${{ " + lines + ".join(', ') }}"), inputs).asString())
        .hasSize(4_000 * 203 - 2);
  }

  @Test
  void aMissingFieldFailsAndNamesTheExpression() {
    assertThatThrownBy(() -> fill("'${{ inputs.issue.title }}'", "{\"issue\": {}}"))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("`inputs.issue.title` failed");
  }

  private static JsonNode fill(String yaml, String inputs) {
    return Template.read(YamlValue.parse(new TextFile("test", "invalid"), yaml), Expression.IN_RUNS)
        .fill(Scope.of(Map.of("inputs", Json.MAPPER.readTree(inputs))));
  }
}
