package dev.reeve.resource.model;

import dev.reeve.record.journal.ToolCall;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Call ids that are well-formed and unique in one request, as those from another provider may not
 * be. Each depends only on the calls before it, so a cached prefix stays the same.
 */
final class CallIds {
  private final Set<String> issued = new HashSet<>();
  private final Map<String, String> latest = new HashMap<>();

  String issue(ToolCall call) {
    String id = WireJson.name(call.id());
    for (int n = issued.size(); !issued.add(id); n++) {
      id = "call_" + n;
    }
    latest.put(call.id(), id);
    return id;
  }

  String answeredBy(ToolCall call) {
    return latest.getOrDefault(call.id(), call.id());
  }
}
