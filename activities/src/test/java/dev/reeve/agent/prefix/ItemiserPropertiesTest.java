package dev.reeve.agent.prefix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.agent.gateway.Catalog;
import dev.reeve.agent.prefix.PrefixReport.Item;
import dev.reeve.agent.prefix.PrefixReport.Kind;
import dev.reeve.base.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ItemiserPropertiesTest {
  @Property(seed = "1", tries = 200)
  void eachTextCountsWhatItAddsToTheRequest(
      @ForAll("texts") String cli, @ForAll("texts") String role, @ForAll("texts") String skill) {
    String skills = "# The brain's skills\n" + skill;
    String body = request(cli, role + skills);
    var given =
        new Itemiser.Given(
            role + skills, role, skills, Catalog.of(List.of(), Set.of()), "Hello.", "", "");

    List<Item> items = Itemiser.of(body, given);

    assertThat(bytesOf(items, Kind.HARNESS_PROMPT))
        .isEqualTo(bytes(body) - bytes(request("", role + skills)));
    assertThat(bytesOf(items, Kind.ROLE_PROMPT))
        .isEqualTo(bytes(body) - bytes(request(cli, skills)));
    assertThat(bytesOf(items, Kind.SKILLS)).isEqualTo(bytes(body) - bytes(request(cli, role)));
    assertThat(bytesOf(items, Kind.FRAMING)).isEqualTo(bytes(request("", "")) - "Hello.".length());
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of("a", "\n", "\"", "\\", "é", "🙂", "\u0001", " ")
        .list()
        .ofMaxSize(12)
        .map(pieces -> String.join("", pieces));
  }

  private static String request(String cli, String prompt) {
    return Json.write(
        Map.of(
            "system", List.of(Map.of("text", cli + prompt)),
            "messages", List.of(Map.of("role", "user", "content", "Hello."))));
  }

  private static long bytesOf(List<Item> items, Kind kind) {
    return items.stream().filter(item -> item.kind() == kind).mapToLong(Item::measured).sum();
  }

  private static long bytes(String text) {
    return text.getBytes(UTF_8).length;
  }
}
