package dev.reeve.automation.step;

import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.OutputSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads one step of a scenario's file. */
public final class StepReader {
  public static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");

  /** The keys that every step may have. */
  public static final List<String> KEYS =
      List.of(
          "prompt",
          "run",
          "tool",
          "approval",
          "sign-off",
          "scenario",
          "event",
          "sleep",
          "set",
          "description",
          "role",
          "env",
          "with",
          "outputs",
          "if",
          "for-each",
          "parallel",
          "retries",
          "retry-delay",
          "timeout",
          "idempotent");

  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,63}");
  private static final Pattern FILE = Pattern.compile("\\w[\\w.-]{0,99}");
  private static final int MOST_OUTPUTS = 20;

  private final YamlValue source;
  private final YamlValue.Fields fields;

  /** The caller has checked the keys. */
  public StepReader(YamlValue source, YamlValue.Fields fields) {
    this.source = source;
    this.fields = fields;
  }

  public Step read(String name, String usualRole) {
    Work work = work();
    Work.Kind kind = work.kind();
    allow("env", kind == Work.Kind.RUN, "run");
    allow("with", kind == Work.Kind.TOOL || kind == Work.Kind.SCENARIO, "tool or scenario");
    allow("outputs", kind == Work.Kind.PROMPT || kind == Work.Kind.RUN, "prompt or run");
    allow("role", kind.isTurn(), "prompt, run or tool");
    allow("retries", kind.isTurn() || kind == Work.Kind.SCENARIO, "prompt, run, tool or scenario");
    allow("timeout", kind != Work.Kind.SLEEP, "a step other than sleep");
    allow("parallel", fields.get("for-each").isPresent(), "for-each");
    return new Step(
        named(name, source),
        work,
        fields.get("role").map(YamlValue::text).orElse(usualRole),
        names(fields.section("needs")),
        expression("if"),
        expression("for-each"),
        fields.get("parallel").map(value -> (int) value.count(100)).orElse(4),
        fields
            .get("retries")
            .filter(value -> !value.text().equals("0"))
            .map(value -> (int) value.count(100))
            .orElse(0),
        fields.get("retry-delay").map(YamlValue::duration).orElse(Duration.ofSeconds(10)),
        fields.get("timeout").map(YamlValue::duration).orElse(null),
        isSet(fields, "idempotent"),
        isSet(fields, "optional"),
        outputs(fields.section("outputs")),
        source);
  }

  public static boolean isSet(YamlValue.Fields fields, String key) {
    return fields.get(key).filter(YamlValue::truth).isPresent();
  }

  public static String named(String name, YamlValue where) {
    if (!NAME.matcher(name).matches()) {
      throw where.error(
          "a name is up to 64 letters, digits, '_' and '-', and starts with a letter.");
    }
    return name;
  }

  /** A JSON Schema that is written in YAML. */
  public static JsonNode schema(YamlValue value) {
    JsonNode schema = value.json();
    try {
      OutputSchema.check(schema);
    } catch (Failure unusable) {
      throw value.error(unusable.getMessage());
    }
    return schema;
  }

  private Work work() {
    List<Work.Kind> kinds =
        Stream.of(Work.Kind.values()).filter(kind -> fields.get(kind.key()).isPresent()).toList();
    if (kinds.size() > 1) {
      throw source.error(
          "a step does one thing, and this has both %s and %s."
              .formatted(kinds.get(0).key(), kinds.get(1).key()));
    }
    Work.Kind kind = kinds.isEmpty() ? Work.Kind.NOTHING : kinds.getFirst();
    YamlValue value = fields.section(kind.key());
    return switch (kind) {
      case PROMPT, APPROVAL ->
          new Work(kind, "", template(Json.MAPPER.valueToTree(value.text()), value));
      case RUN -> new Work(kind, command(value), mapping(fields.section("env"), VARIABLE));
      case TOOL ->
          new Work(kind, literal(value), mapping(fields.section("with"), Pattern.compile(".+")));
      case SCENARIO -> new Work(kind, literal(value), mapping(fields.section("with"), NAME));
      case SIGN_OFF -> new Work(kind, "", signOff(value));
      case EVENT -> {
        List<String> events = names(value.notBlank());
        if (events.isEmpty()) {
          throw value.error("name an event to wait for.");
        }
        yield new Work(
            kind, String.join(", ", events), Template.constant(Json.MAPPER.valueToTree(events)));
      }
      case SLEEP ->
          new Work(
              kind,
              value.text(),
              Template.constant(Json.MAPPER.valueToTree(value.duration().toMillis())));
      case SET -> new Work(kind, "", mapping(value.notBlank(), NAME));
      case NOTHING -> new Work(kind, "", Template.constant(Json.MAPPER.createObjectNode()));
    };
  }

  private static String command(YamlValue value) {
    if (value.text().contains(Template.OPEN)) {
      throw value.error(
          "a command takes no ${{ }}, since the shell would run the value. Put it under env, as in NAME: \"${{ inputs.name }}\", and write \"$NAME\".");
    }
    return value.text();
  }

  private static String literal(YamlValue value) {
    if (value.text().contains(Template.OPEN)) {
      throw value.error("takes a name, and no ${{ }}.");
    }
    return value.text();
  }

  private static Template signOff(YamlValue value) {
    ObjectNode card = Json.MAPPER.createObjectNode();
    if (value.isMapping()) {
      YamlValue.Fields parts = value.fields("subject", "scenario");
      card.put("subject", parts.require("subject").text());
      parts.get("scenario").ifPresent(scenario -> card.put("scenario", scenario.text()));
    } else {
      card.put("subject", value.text());
    }
    return template(card, value);
  }

  private static Template mapping(YamlValue value, Pattern keys) {
    value
        .entries()
        .forEach((key, entry) -> {
          if (!keys.matcher(key).matches()) {
            throw entry.error("a name here is letters, digits and '_', and starts with a letter.");
          }
        });
    return template(value.isMapping() ? value.json() : Json.MAPPER.createObjectNode(), value);
  }

  private static Template template(JsonNode value, YamlValue where) {
    return Template.read(value, where, Expression.IN_RUNS);
  }

  private static List<Step.Output> outputs(YamlValue section) {
    List<Step.Output> outputs = new ArrayList<>();
    section
        .entries()
        .forEach((name, value) -> {
          YamlValue.Fields parts = value.fields("file", "schema");
          JsonNode schema = parts.get("schema").map(StepReader::schema).orElse(null);
          String file =
              schema != null && parts.get("file").isEmpty()
                  ? name + ".json"
                  : parts.require("file").text();
          if (!FILE.matcher(file).matches()) {
            throw value.error(
                "a file's name is up to 100 letters, digits, '.', '_' and '-', with no directory.");
          }
          outputs.add(new Step.Output(named(name, value), file, schema));
        });
    if (outputs.size() > MOST_OUTPUTS) {
      throw section.error("a step has at most " + MOST_OUTPUTS + " outputs.");
    }
    return List.copyOf(outputs);
  }

  /** One name, or a list of them. */
  private static List<String> names(YamlValue value) {
    return (value.isList() || value.json().isNull() ? value.items() : List.of(value))
        .stream().map(item -> named(item.text(), item)).distinct().toList();
  }

  private @Nullable Expression expression(String key) {
    return fields.get(key).map(value -> Expression.read(value, Expression.IN_RUNS)).orElse(null);
  }

  private void allow(String key, boolean allowed, String companion) {
    if (!allowed && fields.get(key).isPresent()) {
      throw fields.require(key).error("goes only with " + companion + ".");
    }
  }
}
