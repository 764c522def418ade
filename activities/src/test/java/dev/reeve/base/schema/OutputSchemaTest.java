package dev.reeve.base.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.OutputSchema.Verdict;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OutputSchemaTest {
  private static final OutputSchema ANYTHING = new OutputSchema(json("{}"));

  @Property(tries = 200, seed = "4")
  void aValueIsTheSameBareOrFenced(@ForAll Map<String, Integer> entries) {
    JsonNode value = Json.MAPPER.valueToTree(entries);
    for (String form :
        List.of("%s", " %s\n", "```\n%s\n```", "Here:\r\n```json\r\n%s\r\n```\r\n")) {
      assertThat(ANYTHING.judge(form.formatted(value), 0)).isEqualTo(new Verdict.Valid(value));
    }
  }

  @Test
  void whatIsNotExactlyOneValueIsRepairedTwiceAndThenInvalid() {
    for (String answer :
        List.of(
            "",
            "{} and more",
            "{\"a\":1,\"a\":2}",
            "```\n1\n```\nor\n```\n2\n```",
            "[".repeat(65) + "]".repeat(65),
            "[".repeat(100_000))) {
      assertThat(ANYTHING.judge(answer, 1))
          .isInstanceOfSatisfying(
              Verdict.Repair.class,
              repair -> assertThat(repair.request()).matches(OutputSchema::asksForRepair));
      assertThat(ANYTHING.judge(answer, 2)).isInstanceOf(Verdict.Invalid.class);
    }
  }

  @Test
  void schemasOfEachCommonDraftPassAndUnusableOnesDoNot() {
    for (String schema :
        List.of(
            "{'$schema':'http://json-schema.org/draft-07/schema#','items':[{'type':'string'}]}",
            "{'$schema':'http://json-schema.org/draft-04/schema#','type':'object'}",
            "{'$schema':'https://json-schema.org/draft/2020-12/schema','items':{'$ref':'#'}}")) {
      OutputSchema.check(json(schema));
    }
    for (String schema :
        List.of(
            "[]",
            "{'required':'name'}",
            "{'pattern':'('}",
            "{'$ref':'#'}",
            "{'properties':{'a':{'$ref':'#/$defs/missing'}}}",
            "{'$ref':'other.json'}",
            "{'description':'" + "x".repeat(70_000) + "'}")) {
      assertThatThrownBy(() -> OutputSchema.check(json(schema)), "%.60s", schema)
          .isInstanceOf(Failure.class);
    }
  }

  private static JsonNode json(String text) {
    return Json.MAPPER.readTree(text.replace('\'', '"'));
  }
}
