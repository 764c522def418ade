package dev.reeve.agent.gateway;

import static dev.reeve.record.Stores.RECORDS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.agent.tool.ChangedFiles;
import dev.reeve.agent.tool.LongOutputs;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.agent.tool.Toolboxes;
import dev.reeve.base.config.Catalogs;
import dev.reeve.base.http.Http;
import dev.reeve.base.json.Json;
import dev.reeve.govern.gate.Caller;
import dev.reeve.govern.gate.Gates;
import dev.reeve.govern.gate.Registries;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.govern.policy.Policy;
import dev.reeve.record.Stores;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Reach;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.FileChange;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Transcript;
import dev.reeve.record.journal.Usage;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Roles;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.model.ToolSpec;
import dev.reeve.resource.project.Workplace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class GatewayTest {
  @AutoClose private static final Http HTTP = new Http(Map.of());
  private static final Path NOWHERE = Path.of("/nonexistent");
  private static final Role ROLE =
      Roles.with(
          "profile: autonomous",
          "rules:",
          "  - { command: 'deploy*', effect: ask }",
          "  - { command: 'wipe*', effect: deny }");

  private final List<String> effects = new ArrayList<>();
  private final JournalWriter journal = Stores.claim(Stores.freshName());
  private Gateway gateway;

  @BeforeEach
  void open() throws InterruptedException {
    gateway =
        new Gateway(
            new Toolboxes(
                List.of(new Noting("shell"), new Noting("read_file")),
                new McpServers(Catalogs.of("{}"), Map.of(), HTTP)),
            new ToolCalls(
                Gates.with(Duration.ZERO),
                new LongOutputs(RECORDS.artifacts()),
                new Unwatched(),
                text -> text),
            new Caller(
                new Policy.Subject(journal.owner(), ROLE, () -> "", List.of(), (_, _) -> ""),
                journal,
                null,
                () -> Registries.NONE),
            new ToolContext(
                new Workplace(journal.owner(), null, NOWHERE, NOWHERE, NOWHERE, NOWHERE, NOWHERE),
                ROLE),
            Set.of("read_file"),
            _ -> {});
  }

  @Test
  void itListsOnlyTheToolsThatTheCliLacks() throws IOException {
    assertThat(rpc("tools/list", "{}").at("/result/tools").findValuesAsString("name"))
        .containsExactly("shell");
  }

  @Test
  void eachServerKeepsItsName() {
    var catalog =
        Catalog.of(List.of(spec("mcp__my_wiki__get__page"), spec("open_pull_request")), Set.of());

    assertThat(catalog.servers()).containsOnlyKeys("my_wiki", "reeve");
    assertThat(catalog.nameOf("my_wiki", "get__page")).isEqualTo("mcp__my_wiki__get__page");
    assertThat(catalog.nameOf("reeve", "open_pull_request")).isEqualTo("open_pull_request");
  }

  @Test
  void aCallRunsOnceHoweverOftenItIsAskedFor() throws Exception {
    Transcript.OpenCall call = modelCalls("a", "{\"command\": \"make\", \"n\": 1.0}");
    assertThat(text(call("{\"command\":\"make\",\"n\":1}"))).startsWith("Denied, and not run");
    assertThat(effects).isEmpty();

    assertThat(gateway.run(call)).isEmpty();
    assertThat(gateway.run(call)).isEmpty();

    for (int fetches = 0; fetches < 3; fetches++) {
      assertThat(text(call("{\"n\":1,\"command\":\"make\"}"))).isEqualTo("effect 1");
    }
    assertThat(text(call("{\"command\":\"make more\"}"))).startsWith("Denied, and not run");
    assertThat(effects).containsExactly("make");
  }

  @Test
  void equalCallsAreToldApartByTheirIdsOrElseByTheirOrder() throws Exception {
    String arguments = "{\"command\":\"make\"}";
    for (String id : List.of("a", "b", "c")) {
      assertThat(gateway.run(modelCalls(id, arguments))).isEmpty();
    }

    assertThat(text(rpc("tools/call", "{\"name\":\"shell\",\"_meta\":{\"callId\":\"b\"}}")))
        .isEqualTo("effect 2");
    assertThat(text(call(arguments))).isEqualTo("effect 1");
    assertThat(text(call(arguments))).isEqualTo("effect 3");
  }

  @Test
  void aDenialIsAnErrorAndAQuestionParksUntilItIsApproved() throws Exception {
    assertThat(gateway.run(modelCalls("a", "{\"command\":\"wipe\"}"))).isEmpty();
    assertThat(call("{\"command\":\"wipe\"}").at("/result/isError").asBoolean()).isTrue();

    Transcript.OpenCall deploy = modelCalls("b", "{\"command\":\"deploy\"}");
    Ruling.Parked parked = gateway.run(deploy).orElseThrow();
    assertThat(text(call("{\"command\":\"deploy\"}"))).startsWith("Denied, and not run");
    assertThat(effects).isEmpty();

    journal.append(parked.on("card"));
    journal.append(
        new Event.ApprovalSettled(
            deploy.id(), "card", Event.ApprovalSettled.Status.APPROVED, "test", null, null));
    assertThat(gateway.run(deploy)).isEmpty();
    assertThat(text(call("{\"command\":\"deploy\"}"))).isEqualTo("effect 1");
  }

  @Test
  void whatIsNotARequestGetsTheProtocolsAnswer() throws IOException {
    assertThat(serve("GET", "").status()).isEqualTo(405);
    assertThat(serve("POST", "{\"method\":\"notifications/initialized\"}").status()).isEqualTo(202);
    assertThat(List.of("", "{", "[]", "{\"method\":1}"))
        .allSatisfy(body -> assertThat(serve("POST", body).status()).isEqualTo(400));
    assertThat(rpc("server/discover", "{}").at("/error/code").asInt()).isEqualTo(-32601);
  }

  private Transcript.OpenCall modelCalls(String id, String arguments) {
    journal.append(
        new Event.ModelAnswered(
            Event.ModelAnswered.Purpose.AGENT,
            "test",
            "",
            List.of(new ToolCall(id, "shell", arguments)),
            null,
            Usage.NONE,
            false,
            null));
    return journal.history().transcript().openCalls().getLast();
  }

  private JsonNode call(String arguments) throws IOException {
    return rpc("tools/call", "{\"name\":\"shell\",\"arguments\":" + arguments + "}");
  }

  private JsonNode rpc(String method, String params) throws IOException {
    return Json.MAPPER.readTree(
        serve(
                "POST",
                "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":%s}"
                    .formatted(method, params))
            .body());
  }

  private McpEndpoint.Reply serve(String method, String body) throws IOException {
    return McpEndpoint.serve(
        gateway, Catalog.HOST, method, new ByteArrayInputStream(body.getBytes(UTF_8)));
  }

  private static String text(JsonNode reply) {
    return reply.at("/result/content/0/text").asString();
  }

  private static ToolSpec spec(String name) {
    return new ToolSpec(name, "", Json.MAPPER.createObjectNode().put("type", "object"));
  }

  private final class Noting implements Tool {
    private final String name;

    Noting(String name) {
      this.name = name;
    }

    @Override
    public ToolSpec spec() {
      return GatewayTest.spec(name);
    }

    @Override
    public Invocation describe(JsonNode arguments, ToolContext context) {
      String command = arguments.path("command").asString();
      return new Invocation(
          new Action.Command(name, NOWHERE, command, new Reach.None()),
          _ -> {
            effects.add(command);
            return ActionResult.ok("effect " + effects.size());
          });
    }
  }

  private static final class Unwatched implements ChangedFiles {
    @Override
    public void before(Action action, JournalWriter journal, Workplace workplace) {}

    @Override
    public Optional<List<FileChange>> of(JournalWriter turn, Supplier<Workplace> workplace) {
      return Optional.empty();
    }
  }
}
