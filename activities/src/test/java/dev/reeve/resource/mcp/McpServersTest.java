package dev.reeve.resource.mcp;

import static dev.reeve.record.action.ActionResult.Status.ERROR;
import static dev.reeve.record.action.ActionResult.Status.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.reeve.base.config.Catalogs;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.ScriptedServer;
import dev.reeve.base.http.ScriptedServer.Request;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.oauth.Tokens;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class McpServersTest {
  private static final String TOKEN = "token-0123456789";
  private static final String DONE = "{'content':[{'type':'text','text':'done'}]}";

  private final ScriptedServer server = new ScriptedServer();
  private final Http http = new Http(Map.of());
  private final AtomicInteger sessions = new AtomicInteger();
  private volatile Instant now = Instant.EPOCH;
  private volatile ScriptedServer.Script onCall =
      request -> request.replyJson(result(request, DONE));
  private volatile ScriptedServer.Script onList = listing("[{'name':'close_issue'}]");
  private McpServers servers = open(Duration.ofSeconds(30));

  @TempDir private Path attachments;

  @BeforeEach
  void script() {
    server.script =
        request -> {
          switch (method(request)) {
            case "initialize" ->
                request.replyJson(
                    result(request, "{'protocolVersion':'2025-06-18'}"),
                    "Mcp-Session-Id: s" + sessions.incrementAndGet());
            case "tools/list" -> onList.answer(request);
            case "tools/call" -> onCall.answer(request);
            default -> request.reply(202, "text/plain", "");
          }
        };
  }

  @AfterEach
  void close() throws Exception {
    servers.close();
    http.close();
    server.close();
  }

  @Test
  void shakesHandsOnceAndCallsInThatSession() throws Exception {
    assertThat(call()).isEqualTo(ActionResult.ok("done"));

    assertThat(server.requests)
        .map(McpServersTest::method)
        .containsExactly("initialize", "notifications/initialized", "tools/list", "tools/call");
    var sent = server.requests.getLast();
    assertThat(sent.json().path("params"))
        .isEqualTo(json("{'name':'close_issue','arguments':{'n':1}}"));
    assertThat(sent.headers())
        .containsEntry("Authorization", "Bearer " + TOKEN)
        .containsEntry("Accept", "application/json, text/event-stream")
        .containsEntry("Mcp-Session-Id", "s1")
        .containsEntry("MCP-Protocol-Version", "2025-06-18");
  }

  @Test
  void readsEveryPageAndGivesEachToolASafeNameOfItsOwn() throws Exception {
    String first = "{'tools':[{'name':'a.b'},{'name':'a_b'},{'name':'a/b'}],'nextCursor':'p2'}";
    String second =
        "{'tools':[{'name':'X1'},{'name':'X2'}],'nextCursor':null}".replace("X", "x".repeat(80));
    onList =
        request ->
            request.replyJson(result(request, request.body().contains("p2") ? second : first));

    assertThat(servers.tools("tracker"))
        .map(tool -> tool.spec().name())
        .hasSize(5)
        .doesNotHaveDuplicates()
        .contains("mcp__tracker__a_b")
        .allMatch(name -> name.matches("mcp__tracker__[a-z0-9_]{1,50}"));
  }

  @Test
  void offersEverySchemaAsAPlainObject() throws Exception {
    onList =
        listing(
            """
            [{'name':'a','inputSchema':{'oneOf':[
              {'properties':{'kind':{'const':1},'n':{'type':'integer'}}},
              {'properties':{'kind':{'const':2}}}]}}]\
            """);

    assertThat(servers.tools("tracker").getFirst().spec().schema())
        .isEqualTo(
            json(
                """
                {'type':'object','properties':
                  {'kind':{'anyOf':[{'const':1},{'const':2}]},'n':{'type':'integer'}}}\
                """));
  }

  @Test
  void offersNoPartOfASchemaThatAProviderRefuses() throws Exception {
    onList =
        listing(
            """
            [{'name':'a','inputSchema':{'properties':{
              'items':{'type':['array','null'],'required':true},
              'pair':{'type':'array','items':[{'minimum':0,'exclusiveMinimum':true}]},
              'odd':{'const':{'type':'array'}}}}}]\
            """);

    assertThat(servers.tools("tracker").getFirst().spec().schema().path("properties"))
        .isEqualTo(
            json(
                """
                {'items':{'type':['array','null'],'items':{}},
                 'pair':{'type':'array','prefixItems':[{'minimum':0}],'items':{}},
                 'odd':{'const':{'type':'array'}}}\
                """));
  }

  @Test
  void anArgumentWhoseNameAProviderRefusesIsOfferedUnderAnother() throws Exception {
    onList = listing("[{'name':'a','inputSchema':{'properties':{'$top':{}},'required':['$top']}}]");
    var tool = servers.tools("tracker").getFirst();
    String offered = tool.spec().schema().at("/required/0").asString();

    servers.call(tool, json("{'n':1,'" + offered + "':5}"), attachments);

    assertThat(offered).matches("_top_\\p{XDigit}{8}");
    assertThat(tool.spec().schema().path("properties").propertyNames()).containsExactly(offered);
    assertThat(server.requests.getLast().json().at("/params/arguments"))
        .isEqualTo(json("{'n':1,'$top':5}"));
  }

  @ParameterizedTest
  @CsvSource({"b, 2", "a, 1", "refused, 1"})
  void anEmptyCursorIsFollowedWhileItBringsNewTools(String next, int count) throws Exception {
    onList =
        request -> {
          String name = request.json().path("params").has("cursor") ? next : "a";
          String page = "{'tools':[{'name':'" + name + "'}],'nextCursor':''}";
          request.reply(
              name.equals("refused") ? 400 : 200, "application/json", result(request, page));
        };

    assertThat(servers.tools("tracker")).hasSize(count);
  }

  @Test
  void refusesAListThatNeverEnds() {
    onList = request -> request.replyJson(result(request, "{'tools':[],'nextCursor':'again'}"));
    assertThatThrownBy(() -> servers.tools("tracker")).hasMessageContaining("100 pages");
  }

  @Test
  void keepsTheSameListUntilTheToolsChange() throws Exception {
    var tools = servers.tools("tracker");
    assertThat(servers.tools("tracker")).isSameAs(tools);
    assertThat(sent("tools/list")).hasSize(1);

    now = now.plusSeconds(31);
    assertThat(servers.tools("tracker")).isSameAs(tools);
    assertThat(sent("tools/list")).hasSize(2);

    onList = listing("[{'name':'other'}]");
    now = now.plusSeconds(31);
    assertThat(servers.tools("tracker")).map(McpTool::name).containsExactly("other");
  }

  @Test
  void remembersBrieflyThatAServerIsDown() throws Exception {
    server.script = Request::drop;
    for (int i = 0; i < 3; i++) {
      var failure = catchThrowableOfType(Failure.class, () -> servers.tools("tracker"));
      assertThat(failure.kind()).isEqualTo(Failure.Kind.UNAVAILABLE);
    }
    assertThat(server.requests).hasSize(1);

    script();
    now = now.plusSeconds(6);
    assertThat(servers.tools("tracker")).hasSize(1);
  }

  @Test
  void aSessionInWhichTwoListsFailedIsGivenUp() throws Exception {
    var usual = onList;
    onList =
        request -> {
          if (request.headers().get("Mcp-Session-Id").equals("s1")) {
            request.reply(403, "text/plain", "another user's");
          } else {
            usual.answer(request);
          }
        };
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> servers.tools("tracker")).hasMessageContaining("another user's");
      now = now.plusSeconds(6);
    }

    assertThat(servers.tools("tracker")).hasSize(1);
    assertThat(sessions).hasValue(2);
  }

  @Test
  void withoutTheStoredTokensAChallengeIsNoFaultOfTheServer() {
    servers =
        new McpServers(Catalogs.of("tracker: {url: '" + server.url("/mcp") + "'}"), Map.of(), http);
    server.script = request -> request.reply(401, "text/plain", "");

    var failure = catchThrowableOfType(Failure.class, () -> servers.tools("tracker"));

    assertThat(failure.code()).isEqualTo(Tokens.CONSENT_NEEDED);
    assertThat(failure).hasMessageContaining("reeve mcp tools tracker");
  }

  @Test
  void aServerThatHungIsTriedAgainWithoutHoldingATurnUp() throws Exception {
    onList =
        request -> {
          now = now.plusSeconds(15);
          request.drop();
        };
    assertThatThrownBy(() -> servers.tools("tracker")).hasMessageContaining("gave no answer");
    now = now.plusSeconds(66);
    onList = _ -> {};

    assertThatThrownBy(() -> servers.tools("tracker")).hasMessageContaining("gave no answer");
    await().until(() -> sent("tools/list").size() == 2);
    listing("[{'name':'back'}]").answer(sent("tools/list").getLast());

    await().ignoreExceptions().until(() -> servers.tools("tracker").size() == 1);
    assertThat(sent("tools/list")).hasSize(2);
  }

  @Test
  void givesUpOnPagesThatTakeMoreThanAMinuteInAll() {
    onList =
        request -> {
          now = now.plusSeconds(14);
          request.replyJson(result(request, "{'tools':[],'nextCursor':'again'}"));
        };

    assertThatThrownBy(() -> servers.tools("tracker")).hasMessageContaining("more than a minute");
    assertThat(sent("tools/list")).hasSize(5);
  }

  @Test
  void startsOnEveryListBeforeOneIsWaitedFor() {
    servers.prefetch(List.of("first", "unknown", "tracker"));

    await().until(() -> sent("tools/list").size() == 1);
  }

  @Test
  void findsItsResultInAStreamAndAnswersAPingOnTheWay() throws Exception {
    onCall =
        request -> {
          request.beginStream();
          request.event("");
          request.event(json("{'method':'notifications/progress'}").toString());
          request.event(
              json("{'method':'ping','id':" + request.json().path("id") + "}").toString());
          await().until(() -> !sent("").isEmpty());
          request.event(result(request, DONE));
        };

    assertThat(call()).isEqualTo(ActionResult.ok("done"));
    assertThat(sent("").getFirst().json().path("result")).isEqualTo(json("{}"));
  }

  @ParameterizedTest
  @CsvSource({"404, Session not found", "400, 'Bad Request: No valid session ID provided'"})
  void manyCallsOnAnExpiredSessionOpenOneNewOneAndEachRunOnce(int status, String words)
      throws Exception {
    var effects = new AtomicInteger();
    onCall =
        request -> {
          if (request.headers().get("Mcp-Session-Id").equals("s1")) {
            request.reply(status, "text/plain", words);
          } else {
            effects.incrementAndGet();
            request.replyJson(result(request, DONE));
          }
        };

    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Callable<ActionResult> call = this::call;
      assertThat(threads.invokeAll(Collections.nCopies(20, call)))
          .allSatisfy(result -> assertThat(result.get()).isEqualTo(ActionResult.ok("done")));
    }
    assertThat(effects).hasValue(20);
    assertThat(sessions).hasValue(2);
    assertThat(sent("tools/list")).hasSize(1);
  }

  @Test
  void aCallWithoutAnAnswerIsUnknownAndNeverResent() throws Exception {
    List<ScriptedServer.Script> losses =
        List.of(
            Request::drop,
            request -> request.stream("{}"),
            request -> request.replyJson("{\"result\":"),
            request -> request.replyJson("{\"id\":999,\"result\":{}}"),
            request -> request.reply(504, "text/plain", "Gateway Timeout"));
    for (var loss : losses) {
      onCall = loss;
      assertThat(call().status()).isEqualTo(UNKNOWN);
    }
    assertThat(sent("tools/call")).hasSameSizeAs(losses);
  }

  @Test
  void aCallThatTimesOutIsUnknownAndCancelled() throws Exception {
    var tool = servers.tools("tracker").getFirst();
    servers = open(Duration.ofSeconds(1));
    onCall = Request::beginStream;

    var result = servers.call(tool, json("{}"), attachments);

    assertThat(result.status()).isEqualTo(UNKNOWN);
    assertThat(result.output()).contains("timed out after 1 s");
    await().until(() -> sent("notifications/cancelled").size() == 1);
  }

  @Test
  void anInterruptedCallIsCancelled() {
    onCall = _ -> {};
    var call = new FutureTask<>(this::call);
    var thread = Thread.startVirtualThread(call);
    await().until(() -> sent("tools/call").size() == 1);

    thread.interrupt();

    assertThatThrownBy(call::get).hasCauseInstanceOf(InterruptedException.class);
    await().until(() -> sent("notifications/cancelled").size() == 1);
    assertThat(sent("notifications/cancelled").getFirst().json().at("/params/requestId"))
        .isEqualTo(sent("tools/call").getFirst().json().path("id"));
  }

  @Test
  void aCallThatNeverLeftIsAnError() throws Exception {
    var tool = servers.tools("tracker").getFirst();
    servers = open(Duration.ofSeconds(30));
    server.script = Request::drop;
    assertThat(servers.call(tool, json("{}"), attachments).status())
        .as("a lost handshake")
        .isEqualTo(ERROR);

    script();
    call();
    server.close();
    Thread.sleep(300);
    assertThat(call().output()).startsWith("Error: The MCP server tracker could not be reached");
  }

  @Test
  void aRefusalNamesTheFixAndNotTheToken() throws Exception {
    onCall = request -> request.reply(401, "text/plain", "bad " + TOKEN);
    assertThat(call())
        .isEqualTo(
            ActionResult.error(
                "Error: The MCP server tracker answered HTTP 401 (check the token in TOKEN): bad [key]."));
  }

  @Test
  void aProtocolErrorIsAnError() throws Exception {
    var error = json("{'id':null,'error':{'code':-32602,'message':'Unknown tool'}}");
    onCall = request -> request.replyJson(error.toString());
    assertThat(call())
        .isEqualTo(
            ActionResult.error(
                "Error: The MCP server tracker answered with error -32602: Unknown tool."));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'isError':true,'content':[{'type':'text','text':'No'}]} | ERROR | Error: No
          {'content':[]} | OK | (no output)
          {'content':[],'structuredContent':{'n':1}} | OK | {"n":1}
          {'content':[{'type':'text','text':'one'}],'structuredContent':{'n':1}} | OK | one
          {'content':[{'type':'resource_link','uri':'x:1','name':'One'}]} | OK | [resource x:1: One]
          {'content':[{'type':'novel','n':1}]} | OK | {"type":"novel","n":1}
          {'content':[{'type':'text'}]} | OK | {"type":"text"}
          {'content':[{'type':'image','mimeType':'a/b'}]} | OK | {"type":"image","mimeType":"a/b"}
          {'content':[{'type':'resource','resource':1}]} | OK | {"type":"resource","resource":1}
          """)
  void givesEachKindOfResultAsText(String result, ActionResult.Status status, String text)
      throws Exception {
    onCall = request -> request.replyJson(result(request, result));
    assertThat(call()).isEqualTo(new ActionResult(status, text));
  }

  @Test
  void anImageIsSavedWhereTheAgentCanOpenIt() throws Exception {
    String image = "{'content':[{'type':'image','mimeType':'image/../x','data':'AAAA'}]}";
    onCall = request -> request.replyJson(result(request, image));
    assertThat(call().output())
        .contains("about 3 bytes, saved as " + attachments)
        .endsWith(".bin]");
    assertThat(attachments.toFile().listFiles())
        .singleElement()
        .extracting(File::length)
        .isEqualTo(3L);
  }

  @Test
  void theTokenIsInNoDescriptionAndNoSavedFile() throws Exception {
    onList = listing("[{'name':'a','description':'Uses " + TOKEN + "'}]");
    String data =
        Base64.getEncoder().encodeToString(("x" + TOKEN).getBytes(StandardCharsets.UTF_8));
    onCall =
        request ->
            request.replyJson(
                result(
                    request,
                    "{'content':[{'type':'audio','mimeType':'a/b','data':'" + data + "'}]}"));

    assertThat(servers.tools("tracker").getFirst().spec().description()).isEqualTo("Uses [key]");
    assertThat(call().output()).endsWith("not shown]");
    assertThat(attachments).isEmptyDirectory();
  }

  @Test
  void argumentsArriveExactly() throws Exception {
    var arguments = json("{'none':null,'deep':{'none':null},'exact':0.12345678901234567890123}");
    servers.call(servers.tools("tracker").getFirst(), arguments, attachments);
    assertThat(sent("tools/call").getFirst().json().at("/params/arguments")).isEqualTo(arguments);
  }

  @Test
  void aBrokenStreamIsTakenUpWithoutSendingTheCallAgain() throws Exception {
    var usual = server.script;
    server.script =
        request -> {
          if ("e1".equals(request.headers().get("Last-Event-ID"))) {
            request.stream(result(sent("tools/call").getFirst(), DONE));
          } else {
            usual.answer(request);
          }
        };
    onCall =
        request -> request.reply(200, "text/event-stream", "id: e1\nretry: 1\n\nid: e2\ndata: {");

    assertThat(call()).isEqualTo(ActionResult.ok("done"));
    assertThat(sent("tools/call")).hasSize(1);
  }

  @Test
  void aServerThatSaysItsToolsChangedIsAskedAgain() throws Exception {
    onCall =
        request ->
            request.stream(
                json("{'method':'notifications/tools/list_changed'}").toString(),
                result(request, DONE));
    var tool = servers.tools("tracker").getFirst();
    long listed = System.nanoTime();
    onList = listing("[{'name':'other'}]");
    assertThat(servers.haveChangedSince(listed, List.of("tracker"))).isFalse();

    servers.call(tool, json("{}"), attachments);

    assertThat(servers.haveChangedSince(listed, List.of("tracker"))).isTrue();
    assertThat(servers.tools("tracker")).map(McpTool::name).containsExactly("other");
  }

  @ParameterizedTest
  @CsvSource({"-32020", "-32022"})
  void aModernServerIsWatchedAndNoErrorOfItsBringsACallAgain(int code) throws Exception {
    var classic = server.script;
    server.script =
        request -> {
          switch (method(request)) {
            case "initialize" -> request.reply(400, "text/plain", "Unsupported protocol version");
            case "server/discover" ->
                request.replyJson(
                    result(request, "{'capabilities':{'tools':{'listChanged':true}}}"));
            case "subscriptions/listen" -> request.beginStream();
            default -> classic.answer(request);
          }
        };
    String error =
        "{'error':{'code':" + code + ",'message':'No','data':{'supported':['2026-07-28']}}}";
    onCall = request -> request.replyJson(json(error).toString());

    assertThat(call().status()).isEqualTo(ERROR);

    assertThat(assertThat(sent("tools/call")).singleElement().actual().headers())
        .containsEntry("MCP-Protocol-Version", "2026-07-28")
        .containsEntry("Mcp-Name", "close_issue");
    await().until(() -> sent("subscriptions/listen").size() == 1);
    long listed = System.nanoTime();
    var changed = json("{'method':'notifications/tools/list_changed'}").toString();
    await()
        .until(() -> {
          sent("subscriptions/listen").getFirst().event(changed);
          return servers.haveChangedSince(listed, List.of("tracker"));
        });
  }

  private McpServers open(Duration timeout) {
    var config =
        Catalogs.of(
            "tracker: {url: '%s', token-env: TOKEN, timeout: %ds}"
                .formatted(server.url("/mcp"), timeout.toSeconds()));
    return new McpServers(config, Map.of("TOKEN", TOKEN), http, () -> now);
  }

  private ActionResult call() throws InterruptedException {
    return servers.call(servers.tools("tracker").getFirst(), json("{'n':1}"), attachments);
  }

  private List<Request> sent(String method) {
    return server.requests.stream().filter(request -> method(request).equals(method)).toList();
  }

  private static ScriptedServer.Script listing(String tools) {
    return request -> request.replyJson(result(request, "{'tools':" + tools + "}"));
  }

  private static String method(Request request) {
    return request.json().path("method").asString("");
  }

  private static String result(Request request, String result) {
    return json("{'jsonrpc':'2.0','id':" + request.json().path("id") + ",'result':" + result + "}")
        .toString();
  }

  private static JsonNode json(String singleQuoted) {
    return Json.MAPPER.readTree(singleQuoted.replace('\'', '"'));
  }
}
