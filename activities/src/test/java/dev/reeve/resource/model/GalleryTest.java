package dev.reeve.resource.model;

import static dev.reeve.resource.model.ScriptedProvider.HELLO;
import static dev.reeve.resource.model.ScriptedProvider.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.reeve.record.action.Picture;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Each picture's content is its id. */
class GalleryTest {
  private static final String ANSWER = "{\"choices\":[{\"message\":{\"content\":\"Seen.\"}}]}";

  private final ScriptedProvider provider = new ScriptedProvider();
  private final List<String> notices = new ArrayList<>();
  private final Gallery gallery =
      new Gallery(
          id -> Optional.of(new Picture("png", id)).filter(_ -> !id.equals("gone")), notices::add);

  @AfterEach
  void close() throws Exception {
    provider.close();
  }

  @Test
  void eachProtocolCarriesAPictureInItsOwnPlace() {
    assertThat(sentTo(provider.anthropic("sonnet")).at("/messages/2/content/0/content"))
        .isEqualTo(
            json(
                """
                [{'type':'text','text':'out'},
                 {'type':'image','source':{'type':'base64','media_type':'image/png','data':'a'}}]\
                """));
    assertThat(sentTo(provider.responses("gpt-6.2-sol")).at("/input/2/output"))
        .isEqualTo(
            json(
                """
                [{'type':'input_text','text':'out'},
                 {'type':'input_image','image_url':'data:image/png;base64,a'}]\
                """));
    assertThat(sentTo(provider.chat("qwen")).at("/messages/3/content/1"))
        .isEqualTo(json("{'type':'image_url','image_url':{'url':'data:image/png;base64,a'}}"));
  }

  @ParameterizedTest
  @CsvSource({"10, 0", "11, 5", "15, 5", "16, 10"})
  void olderPicturesAreLeftOutFiveAtATime(int count, int first) throws Exception {
    provider.server.script = request -> request.replyJson(ANSWER);
    List<String> images = IntStream.range(0, count).mapToObj(n -> "p" + n).toList();

    ask(provider.chat("qwen"), images.toArray(String[]::new));

    assertThat(shown()).containsExactly(images.subList(first, count));
  }

  @Test
  void aModelThatCannotSeeIsToldSoAndGoesOn() throws Exception {
    refuse("base64", 500);

    ask(provider.chat("qwen"), "a");
    ask(provider.chat("qwen"), "a");

    assertThat(shown()).containsExactly(List.of("a"), List.of(), List.of());
    assertThat(provider.sent().body()).contains("not shown to you");
    assertThat(notices).singleElement().asString().contains("Bad image");
  }

  @Test
  void anOldPictureThatIsRefusedOrDeletedDoesNotCostANewOne() throws Exception {
    refuse("base64,bad", 400);

    ask(provider.chat("qwen"), "gone", "bad", "new");

    assertThat(shown()).containsExactly(List.of("bad", "new"), List.of("new"));
  }

  @Test
  void aRefusalOfSomethingElseStandsAndCostsNoPicture() throws Exception {
    refuse("hello", 401);
    assertThatThrownBy(() -> ask(provider.chat("qwen"), "a")).hasMessageContaining("401");

    refuse("nothing of it", 401);
    ask(provider.chat("qwen"), "a");

    assertThat(shown().getLast()).containsExactly("a");
    assertThat(notices).isEmpty();
  }

  private void refuse(String part, int status) {
    provider.server.script =
        request -> {
          if (request.body().contains(part)) {
            request.reply(status, "text/plain", "Bad image");
          } else {
            request.replyJson(ANSWER);
          }
        };
  }

  private JsonNode sentTo(Model model) {
    assertThat(catchThrowable(() -> ask(model, "a"))).isInstanceOf(ModelFailure.class);
    return provider.sent().json();
  }

  private List<List<String>> shown() {
    var picture = Pattern.compile("base64,(\\w+)");
    return provider.server.requests.stream()
        .map(request -> picture.matcher(request.body()).results().map(it -> it.group(1)).toList())
        .toList();
  }

  private void ask(Model model, String... images) throws Exception {
    List<Message> messages = new ArrayList<>(List.of(HELLO));
    for (String image : images) {
      var call = new ToolCall("call_" + image, "look", "{}");
      messages.add(new Message.Assistant("", List.of(call), null));
      messages.add(new Message.ToolOutput(call, "out", false, List.of(image)));
    }
    gallery.call(
        new ModelRequest("", messages, List.of()), request -> model.call(request, _ -> {}));
  }
}
