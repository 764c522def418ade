package dev.reeve.automation.step;

import dev.cel.common.values.NullValue;
import dev.reeve.base.failure.Failure;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** JSON as the expression library wants it, and back. */
final class CelValues {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private CelValues() {}

  static Object of(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> {
        Map<String, Object> map = new LinkedHashMap<>();
        value.forEachEntry((key, field) -> map.put(key, of(field)));
        yield map;
      }
      case ARRAY -> value.valueStream().map(CelValues::of).toList();
      case BOOLEAN -> value.booleanValue();
      case NUMBER ->
          value.isIntegralNumber() && value.canConvertToLong()
              ? (Object) value.longValue()
              : (Object) value.numberValue().doubleValue();
      case NULL, MISSING -> NullValue.NULL_VALUE;
      case STRING, BINARY, POJO -> value.asString();
    };
  }

  static JsonNode toJson(Object value) {
    return switch (value) {
      case Map<?, ?> map -> {
        ObjectNode object = NODES.objectNode();
        map.forEach((key, field) -> object.set(key.toString(), toJson(field)));
        yield object;
      }
      case Collection<?> items ->
          NODES.arrayNode().addAll(items.stream().map(CelValues::toJson).toList());
      case String text -> NODES.stringNode(text);
      case Boolean truth -> NODES.booleanNode(truth);
      case Long number -> NODES.numberNode(number);
      case Double number when Double.isFinite(number) -> NODES.numberNode(number);
      case NullValue _ -> NODES.nullNode();
      default ->
          throw Failure.invalid("expression_failed", "its value is nothing that JSON can hold.");
    };
  }
}
