package dev.reeve.resource.model;

import static dev.reeve.resource.model.WireJson.text;

import dev.reeve.base.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Collects the reasoning that chat servers want back, each in the field that it came in. */
final class ChatReasoning {
  private static final List<String> PLAIN_FIELDS = List.of("reasoning_content", "reasoning");
  private static final String DETAILS = "reasoning_details";

  /** One of OpenRouter's details. Its text comes in pieces, and its signature last. */
  private record Detail(ObjectNode fields, String textField, StringBuilder text) {
    boolean continuesIn(JsonNode piece) {
      return !textField.isEmpty()
          && WireJson.text(fields, "signature").isEmpty()
          && fields.path("type").equals(piece.path("type"))
          && fields.path("index").equals(piece.path("index"));
    }
  }

  private final Map<String, StringBuilder> plain = new LinkedHashMap<>();
  private final List<Detail> details = new ArrayList<>();

  void add(JsonNode message) {
    for (String field : PLAIN_FIELDS) {
      if (message.path(field).isString()) {
        plain.computeIfAbsent(field, _ -> new StringBuilder()).append(text(message, field));
      }
    }
    message.path(DETAILS).forEach(this::addDetail);
  }

  JsonNode fields() {
    var fields = Json.MAPPER.createObjectNode();
    if (details.isEmpty()) {
      plain.forEach((field, text) -> fields.put(field, text.toString()));
    }
    for (var detail : details) {
      if (!detail.textField().isEmpty()) {
        detail.fields().put(detail.textField(), detail.text().toString());
      }
      fields.withArrayProperty(DETAILS).add(detail.fields());
    }
    return fields;
  }

  private void addDetail(JsonNode piece) {
    if (details.isEmpty() || !details.getLast().continuesIn(piece)) {
      String textField =
          switch (text(piece, "type")) {
            case "reasoning.text" -> "text";
            case "reasoning.summary" -> "summary";
            default -> "";
          };
      details.add(new Detail(Json.MAPPER.createObjectNode(), textField, new StringBuilder()));
    }
    var detail = details.getLast();
    detail.text().append(text(piece, detail.textField()));
    for (var field : piece.properties()) {
      if (!field.getValue().isNull()) {
        detail.fields().set(field.getKey(), field.getValue());
      }
    }
  }
}
