package dev.reeve.channel.telegram.mtproto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.json.Json;
import dev.reeve.channel.telegram.markup.Markdown;
import dev.reeve.channel.telegram.markup.Samples;
import dev.reeve.channel.telegram.markup.Styled;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Tag("telegram")
class RealTdlibTest {
  private static final String UNPARSED = "Failed to parse";

  @TempDir Path scratch;

  /** TDLib passes over a field that it does not know, but not a known one of the wrong type. */
  @Test
  void itKnowsEveryRequestAndEachOfTheirFields() throws Exception {
    List<ObjectNode> good =
        List.of(
            TdRequests.state(),
            TdRequests.phoneNumber("+10000000000"),
            TdRequests.code("1"),
            TdRequests.password("p"),
            TdRequests.emailAddress("a@example.com"),
            TdRequests.emailCode("1"),
            TdRequests.me(),
            TdRequests.chat(5),
            TdRequests.loadChats("chatListMain"),
            TdRequests.loadChats("chatListArchive"),
            TdRequests.chats(5),
            TdRequests.history(5, 1L << 40, 100),
            TdRequests.searchChat(5, "q", 0, 100),
            TdRequests.searchAll("q", "", 100),
            TdRequests.logOut());
    ObjectNode parameters = TdRequests.parameters(scratch.resolve("database"), 1, "dummy");
    List<ObjectNode> spoilt =
        Stream.concat(good.stream(), Stream.of(parameters))
            .flatMap(
                request -> request.propertyNames().stream().map(field -> spoil(request, field)))
            .toList();
    List<ObjectNode> started =
        List.of(parameters, TdRequests.state(), TdRequests.history(5, 0, 100));

    List<JsonNode> answers =
        OfflineTdlib.ask(Stream.of(good, spoilt, started).flatMap(List::stream).toList(), scratch);

    assertThat(answers.subList(0, good.size()))
        .noneMatch(answer -> answer.toString().contains(UNPARSED));
    for (int i = 0; i < spoilt.size(); i++) {
      assertThat(answers.get(good.size() + i).toString())
          .as("%s", spoilt.get(i))
          .contains(UNPARSED);
    }
    assertThat(TdClient.typeOf(answers.get(answers.size() - 2)))
        .isEqualTo("authorizationStateWaitPhoneNumber");
    assertThat(answers.getLast().path("code").asInt()).isEqualTo(401);
  }

  @Test
  void itsParserReadsEveryPartAsTheTextThatWasMeant() throws Exception {
    var random = new Random(6);
    List<Styled.Part> parts =
        IntStream.range(0, 300)
            .mapToObj(n -> Samples.markdown(random, n % 30 == 0 ? 3_000 : 40))
            .flatMap(markdown -> Markdown.render(markdown).parts().stream())
            .toList();
    List<ObjectNode> requests =
        Stream.concat(parts.stream().map(Styled.Part::html), Stream.of("a <br> b"))
            .map(RealTdlibTest::parse)
            .toList();

    List<JsonNode> answers = OfflineTdlib.ask(requests, scratch);

    for (int i = 0; i < parts.size(); i++) {
      assertThat(answers.get(i).path("text").asString(""))
          .as("%s of %s", answers.get(i), parts.get(i))
          .isEqualTo(parts.get(i).plain());
      assertThat(answers.get(i).path("entities").size()).isLessThanOrEqualTo(100);
    }
    assertThat(
            answers.stream()
                .flatMap(answer -> answer.path("entities").valueStream())
                .map(entity -> TdClient.typeOf(entity.path("type"))))
        .contains(
            "textEntityTypeBold",
            "textEntityTypePreCode",
            "textEntityTypeTextUrl",
            "textEntityTypeBlockQuote");
    assertThat(answers.getLast().path("message").asString()).contains("Can't parse entities");
  }

  private static ObjectNode spoil(ObjectNode request, String field) {
    ObjectNode copy = request.deepCopy();
    copy.putArray(field).addArray();
    return copy;
  }

  private static ObjectNode parse(String html) {
    ObjectNode request =
        Json.MAPPER.createObjectNode().put("@type", "parseTextEntities").put("text", html);
    request.putObject("parse_mode").put("@type", "textParseModeHTML");
    return request;
  }
}
