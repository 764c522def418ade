package dev.reeve.e2e.rig;

import dev.reeve.e2e.base.Json;
import java.util.List;
import java.util.Map;

/** An approval, as the API serves it. */
public record Card(Api api, String id) {
  public Json show() {
    return api.get("/approvals/" + id).expect(200);
  }

  public String status() {
    return show().text("status");
  }

  public List<String> waiters() {
    return show().list("waiters").stream().map(waiter -> waiter.text("owner")).toList();
  }

  public Response decide(Map<String, ?> decision) {
    return api.post("/approvals/" + id + "/decision", decision);
  }

  public void approve() {
    decide(Map.of("decision", "approve")).expect(200);
  }
}
