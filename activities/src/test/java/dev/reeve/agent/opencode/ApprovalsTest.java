package dev.reeve.agent.opencode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.agent.vendor.Link;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ApprovalsTest {
  private final List<String> replied = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();
  private CompletableFuture<Optional<String>> verdict =
      CompletableFuture.completedFuture(Optional.empty());
  private String password;
  private Approvals approvals;

  @BeforeEach
  void start() {
    var link = new FakeLink();
    var server = new Server(link, Path.of("/project"));
    server.sendPassword();
    approvals = new Approvals(link, server, OpenCodeToolsTest.TOOLS, new StoredCalls());
  }

  @Test
  void openCodesOwnQuestionIsGrantedOnlyWhileThePluginsCallRuns() throws Exception {
    assertThat(pluginAsks(password).has("amended")).isTrue();
    openCodeAsks();
    assertThat(replied).containsExactly("/permission/p/reply");
    assertThat(failures).isEmpty();

    approvals.finished("c");
    openCodeAsks();

    assertThat(replied).hasSize(1);
    assertThat(failures).singleElement().asString().contains("cannot confirm");
  }

  @Test
  void withoutThePasswordOrAVerdictNothingIsLetGo() throws Exception {
    assertThat(pluginAsks("guessed").has("amended")).isFalse();
    verdict = CompletableFuture.completedFuture(Optional.of("No."));
    assertThat(pluginAsks(password).toString()).isEqualTo("{\"denial\":\"No.\"}");
    verdict = new CompletableFuture<>();
    verdict.cancel(false);
    assertThat(pluginAsks(password).has("amended")).isFalse();

    openCodeAsks();

    assertThat(replied).isEmpty();
    assertThat(failures).hasSize(1);
  }

  private JsonNode pluginAsks(String given) throws InterruptedException {
    return approvals.answerPlugin(
        Json.MAPPER.valueToTree(Map.of("password", given, "call", "c", "tool", "bash")));
  }

  private void openCodeAsks() throws IOException {
    approvals.answerPermission(
        Json.MAPPER.valueToTree(Map.of("id", "p", "tool", Map.of("callID", "c"))));
  }

  private final class FakeLink implements Link {
    @Override
    public void send(JsonNode line) {
      password = line.stringValue();
    }

    @Override
    public Reply request(
        int port, String method, String path, Map<String, String> headers, JsonNode body) {
      replied.add(path);
      return new Reply(200, InputStream.nullInputStream());
    }

    @Override
    public CompletableFuture<Optional<String>> ask(String call) {
      return verdict;
    }

    @Override
    public void failed(String error) {
      failures.add(error);
    }

    @Override
    public <T> T await(Future<T> owed) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void awaitFile(Predicate<Path> file, Predicate<String> test) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void finished(String call, ActionResult result) {}

    @Override
    public void ended() {}
  }
}
