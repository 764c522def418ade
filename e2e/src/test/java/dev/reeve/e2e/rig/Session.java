package dev.reeve.e2e.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A session, as the API serves it. Its first message creates it. */
public record Session(Api api, String id, String role, Optional<String> project) {
  /** The same session, on this directory in place of a scratch workspace. */
  public Session in(Path directory) {
    Response registered = api.post("/projects", Map.of("path", directory.toString()));
    assertThat(registered.status()).as(registered.body()).isIn(200, 201);
    return new Session(api, id, role, Optional.of(Json.parse(registered.body()).text("name")));
  }

  /** Its name on a card, and its workflow's id. */
  public String owner() {
    return "session/" + id;
  }

  public String path() {
    return "/sessions/" + id;
  }

  public Response post(String text, String... headers) {
    return api.post(path() + "/messages", message(text), headers);
  }

  /** Returns the acknowledgement. */
  public Json send(String text, String... headers) {
    return post(text, headers).expect(202);
  }

  /** Returns when the message's turn ends or parks. */
  public Json ask(String text, String... headers) {
    return api.post(path() + "/messages?wait=true", message(text), headers).expect(200);
  }

  /** Takes a turn that must complete, and returns its answer. */
  public String complete(String text) {
    return withStatus("completed", ask(text)).text("text");
  }

  /** Takes a turn that must fail, and returns the result. */
  public Json fail(String text) {
    return withStatus("failed", ask(text));
  }

  /** Starts a turn that must park, and returns its card. */
  public Card park(String text) {
    return new Card(api, withStatus("waiting", ask(text)).text("approvalId"));
  }

  public Json stop() {
    return api.post(path() + "/stop", "").expect(200);
  }

  public Json show() {
    return api.get(path()).expect(200);
  }

  public List<Json> journal() {
    return api.list(path() + "/journal");
  }

  /** The data of the stored events of one type. */
  public List<Json> events(String type) {
    return journal().stream()
        .filter(event -> event.text("type").equals(type))
        .map(event -> event.at("data"))
        .toList();
  }

  /** One field of each stored event of a type. */
  public List<String> texts(String type, String field) {
    return events(type).stream().map(event -> event.text(field)).toList();
  }

  /** The data of the nth stored event of a type, counting from 1. */
  public Json await(String type, int nth) {
    return Wait.forValue(
        type + " number " + nth + " of " + id,
        () -> events(type).stream().skip(nth - 1).findFirst());
  }

  public Card awaitCard(int nth) {
    return new Card(api, await("approval.requested", nth).text("approvalId"));
  }

  /** Waits for a turn that must complete, and returns its answer. */
  public String awaitAnswer(int turn) {
    return withStatus("completed", await("turn.ended", turn)).text("text");
  }

  public void awaitStopped(int turn) {
    withStatus("stopped", await("turn.ended", turn));
  }

  private Map<String, String> message(String text) {
    Map<String, String> message = new HashMap<>(Map.of("text", text, "role", role));
    project.ifPresent(name -> message.put("project", name));
    return message;
  }

  private static Json withStatus(String status, Json outcome) {
    assertThat(outcome.text("status")).as("%s", outcome).isEqualTo(status);
    return outcome;
  }
}
