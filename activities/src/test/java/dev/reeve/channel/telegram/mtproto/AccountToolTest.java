package dev.reeve.channel.telegram.mtproto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.json.Json;
import dev.reeve.record.session.Confines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Tag("telegram")
class AccountToolTest {
  private static final Confines FENCED =
      Confines.NONE.with(new BusinessFence(ScriptedTdlib.USER, 7).stored());

  private final ScriptedTdlib tdlib = new ScriptedTdlib();
  private final List<String> told = new ArrayList<>();
  private Accounts accounts;
  @TempDir Path home;

  @BeforeEach
  void logIn() throws InterruptedException {
    accounts = new Accounts(home, () -> tdlib);
    Queue<String> typed =
        new ArrayDeque<>(List.of(" 123 ", "hash", "+10000000000", "54321", "12345", "password"));
    Login.run(
        accounts,
        Accounts.DEFAULT,
        new Login.Dialog() {
          @Override
          public String ask(String question, boolean secret) {
            return typed.remove();
          }

          @Override
          public void tell(String problem) {
            told.add(problem);
          }
        });
    tdlib.requests.clear();
  }

  @Test
  void aLoginOutlastsATypingMistakeIsPrivateAndIsRemovedByALogout() throws Exception {
    Path directory = home.resolve("telegram/default");
    assertThat(told).containsExactly("Telegram answered: PHONE_CODE_INVALID.");
    assertThat(accounts.list())
        .containsExactly(new Accounts.Account("default", ScriptedTdlib.USER, 123, "hash"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
        .isEqualTo("rwx------");

    assertThat(accounts.logOut("default")).isTrue();

    assertThat(directory).doesNotExist();
  }

  @Test
  void aBusinessChatReadsItsWholeHistoryAndAsksForNoOtherChat() throws InterruptedException {
    List<JsonNode> latest = lines(run(0, FENCED, "{\"limit\": 200}"));
    List<JsonNode> earliest =
        lines(run(0, FENCED, "{\"limit\": 200, \"before\": " + latest.getFirst().path("id") + "}"));

    assertThat(
            Stream.concat(earliest.stream(), latest.stream())
                .map(line -> line.path("text").asString()))
        .isEqualTo(
            IntStream.rangeClosed(1, ScriptedTdlib.MESSAGES).mapToObj(n -> "No. " + n).toList());
    assertThat(earliest.subList(0, 2))
        .map(line -> line.path("from").asString())
        .containsExactly("owner", "7");
    assertThat(tdlib.requests)
        .filteredOn(request -> request.has("chat_id"))
        .allMatch(request -> request.path("chat_id").asLong() == 7);
    assertThat(AccountTool.all(accounts))
        .filteredOn(tool -> tool.isOffered(context(FENCED)))
        .hasSize(1);
  }

  @Test
  void oneOwnersBusinessChatNeverOpensAnothersAccount() throws InterruptedException {
    assertThat(run(0, Confines.NONE.with(new BusinessFence(43, 7).stored()), "{}"))
        .contains("is not logged in");
    assertThat(tdlib.requests).isEmpty();
  }

  @Test
  void loginCodesAreNeverRead() throws InterruptedException {
    assertThatThrownBy(() -> run(0, Confines.NONE, "{\"chat_id\": 777000}"))
        .hasMessageContaining("login codes");
    assertThat(lines(run(1, Confines.NONE, "{\"query\": \"code\"}")))
        .map(line -> line.path("chat_id").asLong())
        .containsExactly(7L);
  }

  @Test
  void aMissingLibraryIsNamed() {
    assertThatThrownBy(() -> new NativeTdJson(home.resolve("libtdjson.so").toString()))
        .hasMessageContaining("telegram.tdlib");
  }

  private String run(int tool, Confines confines, String arguments) throws InterruptedException {
    return AccountTool.all(accounts)
        .get(tool)
        .describe(Json.MAPPER.readTree(arguments), context(confines))
        .execution()
        .run(null)
        .output();
  }

  private static ToolContext context(Confines confines) {
    return new ToolContext(null, null, confines);
  }

  private static List<JsonNode> lines(String output) {
    return output.lines().map(Json.MAPPER::readTree).toList();
  }
}
