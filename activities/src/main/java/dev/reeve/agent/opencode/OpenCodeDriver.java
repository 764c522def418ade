package dev.reeve.agent.opencode;

import dev.reeve.agent.vendor.Driver;
import dev.reeve.agent.vendor.Link;
import dev.reeve.agent.vendor.Resumption;
import dev.reeve.agent.vendor.SessionLost;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.base.http.EventStream;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One session of an OpenCode server, followed through its stream of events. */
final class OpenCodeDriver implements Driver {
  private enum Phase {
    IDLE,
    PROMPTED,
    BUSY
  }

  private final Link link;
  private final Server server;
  private final Approvals approvals;
  private final CompletableFuture<Boolean> listening = new CompletableFuture<>();
  private final CompletableFuture<Boolean> connected = new CompletableFuture<>();
  private final StoredCalls storedCalls = new StoredCalls();
  private volatile boolean deaf;

  /** Guards the fields below, and is held while a message is sent. */
  private final Lock turn = new ReentrantLock();

  private String session = "";
  private Phase phase = Phase.IDLE;
  private @Nullable String unansweredMessage;
  private @Nullable String error;

  OpenCodeDriver(Setup setup, Link link) {
    this.link = link;
    server = new Server(link, Settings.project(setup));
    approvals = new Approvals(link, server, new OpenCodeTools(setup), storedCalls);
  }

  @Override
  public String open(@Nullable Resumption resumption)
      throws IOException, InterruptedException, SessionLost {
    server.sendPassword();
    var _ = link.await(listening);
    approvals.confirm();
    String id = resumption == null ? create() : resumption.session();
    session = "/session" + Server.step(id);
    if (resumption != null) {
      try (Link.Reply known = server.open("GET", session, null)) {
        if (known.status() != 200) {
          throw new SessionLost("OpenCode does not know its session " + id + ".");
        }
      }
      Parts.complete(server, session, resumption.results());
      resumption.results().forEach(result -> storedCalls.stored(result.call(), true));
    }
    Link.Reply events = server.open("GET", "/event", null);
    Thread.ofVirtual().name("opencode-events").start(() -> follow(events));
    var _ = link.await(connected);
    return id;
  }

  /** An untitled session would cost a model call. */
  private String create() throws IOException {
    return server
        .call("POST", "/session", Json.MAPPER.createObjectNode().put("title", "Reeve"))
        .path("id")
        .stringValue("");
  }

  @Override
  public void say(String text) throws IOException, InterruptedException {
    turn.lockInterruptibly();
    try {
      if (deaf) {
        throw new IOException("Its stream of events has ended.");
      }
      if (phase == Phase.IDLE) {
        prompt(text);
      } else {
        // This way it is stored on return, and so is in the next request.
        JsonNode steering =
            server.call("POST", session + "/message", message(text).put("noReply", true));
        unansweredMessage = steering.at("/info/id").stringValue("");
      }
    } finally {
      turn.unlock();
    }
  }

  private void prompt(String text) throws IOException {
    phase = Phase.PROMPTED;
    unansweredMessage = null;
    error = null;
    var _ = server.call("POST", session + "/prompt_async", message(text));
  }

  /** Never empty: OpenCode repeats the last message after a compaction, for the model to answer. */
  private static ObjectNode message(String text) {
    ObjectNode message = Json.MAPPER.createObjectNode();
    message
        .putArray("parts")
        .addObject()
        .put("type", "text")
        .put("text", text.isEmpty() ? "Continue." : text);
    return message;
  }

  @Override
  public void awaitStored(List<String> calls) throws IOException, InterruptedException {
    for (String call : calls) {
      var _ = link.await(storedCalls.whenStored(call));
    }
  }

  @Override
  public void hear(JsonNode line) {
    listening.complete(true);
  }

  @Override
  public JsonNode answer(JsonNode request) throws InterruptedException {
    return approvals.answerPlugin(request);
  }

  private void follow(Link.Reply reply) {
    try (reply) {
      var events = new EventStream(reply.body());
      for (String data = events.next(); data != null; data = events.next()) {
        JsonNode event = Json.MAPPER.readTree(data);
        turn.lock();
        try {
          accept(event.path("type").stringValue(""), event.path("properties"));
        } finally {
          turn.unlock();
        }
      }
      throw new IOException("OpenCode closed its stream of events.");
    } catch (IOException | JacksonException e) {
      // Nearly always the process has gone, which Reeve learns by itself and recovers from.
      deaf = true;
      connected.completeExceptionally(e);
    }
  }

  private void accept(String type, JsonNode event) throws IOException {
    switch (type) {
      case "server.connected" -> connected.complete(true);
      case "permission.asked" -> approvals.answerPermission(event);
      case "message.part.updated" -> acceptPart(event.path("part"));
      case "message.updated" -> {
        if (event.at("/info/parentID").stringValue("").equals(unansweredMessage)) {
          unansweredMessage = null;
        }
      }
      case "session.status" -> acceptStatus(event.path("status"));
      case "session.error" -> {
        JsonNode cause = event.path("error");
        error = cause.at("/data/message").stringValue(cause.path("name").stringValue("It failed."));
        if (phase == Phase.PROMPTED) {
          end();
        }
      }
      default -> {}
    }
  }

  private void acceptPart(JsonNode part) {
    String type = part.path("type").stringValue("");
    String call = part.path("callID").stringValue("");
    if (type.equals("step-start")) {
      // It has got over the error, as by compacting after an overflow.
      error = null;
    } else if (part.at("/state/status").stringValue("").equals("pending")) {
      storedCalls.beginning(call);
    } else if (type.equals("tool") && !Parts.isPruned(part)) {
      Optional<ActionResult> result = Parts.result(part);
      storedCalls.stored(call, result.isPresent());
      if (result.isPresent()) {
        approvals.finished(call);
        link.finished(call, result.get());
      }
    }
  }

  private void acceptStatus(JsonNode status) throws IOException {
    switch (status.path("type").stringValue("")) {
      case "busy" -> phase = phase == Phase.PROMPTED ? Phase.BUSY : phase;
      // The relay has done the retrying, and OpenCode would wait for hours.
      case "retry" -> link.failed(status.path("message").stringValue("It wants to retry."));
      case "idle" -> {
        if (phase == Phase.BUSY && error == null && unansweredMessage != null) {
          prompt("");
        } else if (phase == Phase.BUSY) {
          end();
        }
      }
      default -> {}
    }
  }

  private void end() {
    phase = Phase.IDLE;
    if (error == null) {
      link.ended();
    } else {
      link.failed(error);
    }
  }
}
