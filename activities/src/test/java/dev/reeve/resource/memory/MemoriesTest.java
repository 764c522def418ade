package dev.reeve.resource.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.EmbeddingSettings;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Paging;
import dev.reeve.base.http.Http;
import dev.reeve.base.json.Json;
import dev.reeve.record.Stores;
import dev.reeve.record.journal.Fenced;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("brain")
class MemoriesTest {
  private static final String DEPLOY = "Releases go out on Tuesdays through the blue pipeline.";
  private static final String CODE = "When the importer dies with ZX4711, empty its spool.";
  private static final String PET = "The office dog is called Biscuit.";

  @TempDir static Path cache;

  private final String project = Stores.freshName();
  private final List<String> notices = new ArrayList<>();
  private final Memories local = on(Stores.DATABASE, new LocalEmbedder(cache));

  @Test
  void memoriesAreFoundByMeaningOrByWordsWithinTheirProject() throws Exception {
    for (String text : List.of(DEPLOY, CODE, PET, PET)) {
      local.add(project, text);
    }
    local.add(Stores.freshName(), "Our puppy is named Rex.");

    assertThat(search(local, "what's our puppy's name?")).containsExactly(PET);
    assertThat(search(local, "a shopping list: eggs, flour, milk, zx4711, butter, jam, tea"))
        .containsExactly(CODE);
    assertThat(search(local, "Translate this sonnet into French")).isEmpty();
    assertThat(search(local, "'); !a & (b | \\ :* <-> \0 \uD800")).doesNotContain(PET);
    assertThat(local.list(project, Paging.of(null, null)).items()).hasSize(3);
    assertThatThrownBy(() -> local.add(project, "x".repeat(1_001))).hasMessageContaining("1000");
    assertThat(local.add(project, "The key\nis hunter2").text()).isEqualTo("The key is [secret]");
    assertThat(notices).isEmpty();
  }

  @Test
  void byWordsAloneTheMostSharedComeFirstAndNoneOfAnotherProject() throws Exception {
    local.add(project, DEPLOY);
    local.add(project, "The pipeline is slow.");
    local.add(project, PET);
    local.add(project + "blue", "A pipeline.");

    assertThat(
            HybridSearch.find(
                Stores.DATABASE, project, "blue pipelines, bluepipeline", "", List.of(), 10))
        .map(Memory::text)
        .containsExactly(DEPLOY, "The pipeline is slow.");
  }

  @Test
  void aSessionCorrectsOnlyItsProjectsMemoriesAndOnlyWhileItHoldsItsTurn() throws Exception {
    String owner = "session/" + Stores.freshName();
    var turn = Stores.claim(owner);
    Memory elsewhere = local.add(Stores.freshName(), PET);
    local.add(project, PET);
    Memory pet = local.remember(turn, project, PET, elsewhere.id());
    assertThat(search(local, "dog")).containsExactly(PET);

    Memory corrected = local.remember(turn, project, "The dog is called Crumb.", pet.id());

    assertThat(local.remember(turn, project, corrected.text(), pet.id())).isEqualTo(corrected);
    assertThat(local.newest(project, 9)).containsExactly(corrected);
    assertThat(local.newest(elsewhere.project(), 9)).containsExactly(elsewhere);
    var _ = Stores.claim(owner);
    assertThatThrownBy(() -> local.remember(turn, project, "Late.", null))
        .isInstanceOf(Fenced.class);
  }

  @Test
  void aChangeOrAFailureOfTheModelMixesNoVectorsAndLosesNoMemory() throws Exception {
    var dimensions = new AtomicInteger(384);
    HttpServer server = provider(dimensions);
    try (var http = new Http(Map.of())) {
      URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/v1");
      var provider = new Config.Provider("own", Config.Api.OPENAI_CHAT, url, "KEY", null, null);
      var settings = new EmbeddingSettings(provider, "flat");
      Memories remote =
          on(Stores.DATABASE, Embedder.of(settings, Map.of("KEY", "dummy-key-123"), http, cache));
      local.add(project, PET);

      assertThat(search(remote, "anything")).isEmpty();
      assertThat(search(remote, "Biscuit")).containsExactly(PET);
      remote.sweep();
      assertThat(search(remote, "anything")).containsExactly(PET);

      dimensions.set(0);
      remote.add(project, CODE);
      remote.sweep();
      assertThat(search(remote, "zx4711")).containsExactly(CODE);
      assertThat(notices).singleElement().asString().contains("words alone", "HTTP 503", "[key]");

      dimensions.set(8);
      assertThat(search(remote, "anything")).isEmpty();
      remote.sweep();
      assertThat(search(remote, "anything")).containsExactlyInAnyOrder(PET, CODE);

      local.sweep();
      assertThat(search(local, "what's our puppy's name?")).containsExactly(PET);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aUserWhoCannotCreateTheExtensionGetsTheSchemaAndIsToldWhyMemoryIsOff() throws Exception {
    String url = TestServers.shared().newDatabase();
    try (var superuser = DriverManager.getConnection(url);
        var statement = superuser.createStatement()) {
      statement.execute("create role %1$s; grant all on schema public to %1$s".formatted(project));
      try (var database = new Database(url + "&options=-c%20role%3D" + project)) {
        Memories memories = on(database, new LocalEmbedder(cache));
        memories.sweep();

        assertThat(memories.isOn()).isFalse();
        assertThat(memories.hasAny(project)).isFalse();
        assertThatThrownBy(() -> memories.add(project, PET))
            .hasMessageContaining("create extension vector");

        statement.execute("create extension vector");
        memories.add(project, PET);
        assertThat(memories.hasAny(project)).isTrue();
        assertThat(search(memories, "puppy")).containsExactly(PET);
      }
    }
  }

  @Test
  void theBuiltInModelIsRefusedWhereTheEnvironmentWouldLetItCallOut() {
    assertThatThrownBy(() -> LocalEmbedder.keepOffline(Map.of("OPT_OUT_TRACKING", "false")))
        .hasMessageContaining("OPT_OUT_TRACKING");
    assertThatThrownBy(() -> LocalEmbedder.keepOffline(Map.of("DJL_OFFLINE", "0")))
        .hasMessageContaining("DJL_OFFLINE");
  }

  /** Every text means the same to it. With no dimensions, it is down. */
  private static HttpServer provider(AtomicInteger dimensions) throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/v1/embeddings",
        exchange -> {
          float[] vector = new float[dimensions.get()];
          Arrays.fill(vector, 1);
          var data =
              Json.MAPPER
                  .readTree(exchange.getRequestBody())
                  .path("input")
                  .valueStream()
                  .map(_ -> Map.of("embedding", vector))
                  .toList();
          String key = exchange.getRequestHeaders().getFirst("Authorization");
          String body = vector.length == 0 ? "Down for " + key : Json.write(Map.of("data", data));
          exchange.sendResponseHeaders(vector.length == 0 ? 503 : 200, 0);
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    return server;
  }

  private static Memories on(Database database, Embedder embedder) {
    return new Memories(
        database, Stores.BUS, embedder, text -> text.replace("hunter2", "[secret]"));
  }

  private List<String> search(Memories memories, String query) throws InterruptedException {
    return memories.search(project, query, 10, notices::add).stream().map(Memory::text).toList();
  }
}
