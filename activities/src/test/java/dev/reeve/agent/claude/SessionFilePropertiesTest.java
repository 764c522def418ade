package dev.reeve.agent.claude;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.agent.vendor.Resumption;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.stack.Directories;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import tools.jackson.databind.JsonNode;

class SessionFilePropertiesTest {
  private static final int CALLS = 3;
  private static final String CALL =
      """
      {"uuid":"a%1$d","message":{"content":[{"type":"tool_use","id":"call%1$d"}]}}
      """;
  private static final String RESULT =
      """
      {"uuid":"u%1$d","message":{"content":[{"type":"tool_result","tool_use_id":"call%1$d"}]}}
      {"type":"last-prompt"}
      """;

  @Property(seed = "1", tries = 100)
  void whereverAKillCutsTheResultsEachCallEndsUpWithOne(
      @ForAll @IntRange(max = 330) int written, @ForAll String output) throws Exception {
    String results = lines(RESULT);
    Path directory = Files.createTempDirectory("session");
    try {
      Path file = directory.resolve("id.jsonl");
      Files.writeString(
          file, lines(CALL) + results.substring(0, Math.min(written, results.length())));
      List<Resumption.Result> all =
          IntStream.range(0, CALLS)
              .mapToObj(at -> new Resumption.Result("call" + at, ActionResult.ok(output)))
              .toList();

      SessionFile.addResults(directory, new Resumption("id", all, true));

      List<JsonNode> entries =
          Files.readAllLines(file).stream().map(Json.MAPPER::readTree).toList();
      assertThat(
              entries.stream().flatMap(entry -> entry.findValuesAsString("tool_use_id").stream()))
          .containsExactly("call0", "call1", "call2");
    } finally {
      Directories.delete(directory);
    }
  }

  private static String lines(String form) {
    return String.join("", IntStream.range(0, CALLS).mapToObj(form::formatted).toList());
  }
}
