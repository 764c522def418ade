package dev.reeve.base.config;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One value of a YAML file, read strictly: the caller names the type and the keys that it expects,
 * and anything else is a failure with the file, line and key. Since any value may be a secret, only
 * {@link #oneOf} repeats one.
 */
public final class YamlValue {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,19}(\\.\\d{1,12})?|\\.\\d{1,12}");
  private static final Duration LONGEST = Duration.ofDays(3650);
  private static final int LONGEST_SHOWN = 32;
  private static final Pattern JSON_LITERAL =
      Pattern.compile("(?i)true|false|-?(0|[1-9]\\d{0,17})(\\.\\d{1,18})?");
  private static final int DEEPEST_JSON = 32;
  private static final int MOST_JSON_VALUES = 20_000;

  private final TextFile file;
  private final String key;
  private final int line;
  private final @Nullable Node node;

  private YamlValue(TextFile file, String key, int line, @Nullable Node node) {
    this.file = file;
    this.key = key;
    this.line = line;
    this.node = node == null || node.getTag().equals(Tag.NULL) ? null : node;
    if (node != null && node.getTag().isSecondary()) {
      throw error("put quotes around a value that starts with !.");
    }
  }

  /** The root of a document. A document without content is a blank value. */
  public static YamlValue parse(TextFile file, String text) {
    Node root = YamlSyntax.compose(file, text);
    return new YamlValue(file, "", root == null ? 1 : lineOf(root), root);
  }

  /** The keys of a mapping that has no others. */
  public final class Fields {
    private final Map<String, YamlValue> values;

    private Fields(Map<String, YamlValue> values) {
      this.values = values;
    }

    public Optional<YamlValue> get(String name) {
      return Optional.ofNullable(values.get(name));
    }

    public YamlValue require(String name) {
      return get(name).orElseThrow(() -> error("the key \"" + name + "\" is missing."));
    }

    /** A mapping or list for which missing, blank and empty all mean the same. */
    public YamlValue section(String name) {
      return get(name).orElseGet(() -> new YamlValue(file, keyOf(name), line, null));
    }
  }

  /** A blank value has no fields. */
  public Fields fields(String... known) {
    List<String> names = List.of(known);
    Map<String, YamlValue> values = entries();
    values.forEach((name, value) -> {
      if (!names.contains(name)) {
        String advice =
            name.contains(":") ? "Put a space after the colon." : Suggestion.among(name, names);
        throw new YamlValue(file, key, value.line, null)
            .error("unknown key " + shown(name) + ". " + advice);
      }
    });
    return new Fields(values);
  }

  /** A mapping whose keys the operator names, in the file's order. A blank value has none. */
  public Map<String, YamlValue> entries() {
    Map<String, YamlValue> values = new LinkedHashMap<>();
    if (node == null) {
      return values;
    }
    if (!(node instanceof MappingNode mapping)) {
      throw error("expected keys and values, as in \"key: value\".");
    }
    for (NodeTuple entry : mapping.getValue()) {
      int keyLine = lineOf(entry.getKeyNode());
      if (!(entry.getKeyNode() instanceof ScalarNode name)) {
        throw file.error(keyLine, "a key must be plain text.");
      }
      YamlValue value = new YamlValue(file, keyOf(name.getValue()), keyLine, entry.getValueNode());
      YamlValue earlier = values.put(name.getValue(), value);
      if (earlier != null) {
        throw value.error("duplicate key; it is also on line " + earlier.line + ".");
      }
    }
    return values;
  }

  /** A blank value has no items. */
  public List<YamlValue> items() {
    List<YamlValue> items = new ArrayList<>();
    if (node == null) {
      return items;
    }
    if (!(node instanceof SequenceNode sequence)) {
      throw error("expected a list, as in [a, b].");
    }
    for (Node item : sequence.getValue()) {
      items.add(new YamlValue(file, key + "[" + items.size() + "]", lineOf(item), item));
    }
    return items;
  }

  /** For a mapping or list that may be empty only if it says so. */
  public YamlValue notBlank() {
    if (node == null) {
      throw error("has no value. Give it one, or remove it.");
    }
    return this;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  /**
   * The same value as JSON. Only plain decimals are numbers, and only true and false are booleans.
   */
  public JsonNode json() {
    return json(0, new AtomicInteger());
  }

  private JsonNode json(int depth, AtomicInteger values) {
    // Aliases can make a short text stand for a value without end.
    if (depth > DEEPEST_JSON || values.incrementAndGet() > MOST_JSON_VALUES) {
      throw file.error(line, "a value is too large, with its aliases written out.");
    }
    if (isMapping()) {
      ObjectNode object = Json.MAPPER.createObjectNode();
      entries().forEach((name, value) -> object.set(name, value.json(depth + 1, values)));
      return object;
    }
    if (node instanceof ScalarNode scalar) {
      return scalar.isPlain() && JSON_LITERAL.matcher(scalar.getValue()).matches()
          ? Json.MAPPER.readTree(scalar.getValue().toLowerCase(Locale.ROOT))
          : Json.MAPPER.getNodeFactory().stringNode(scalar.getValue());
    }
    return node == null
        ? Json.MAPPER.nullNode()
        : Json.MAPPER
            .createArrayNode()
            .addAll(items().stream().map(item -> item.json(depth + 1, values)).toList());
  }

  public String text() {
    if (!(notBlank().node instanceof ScalarNode scalar)) {
      throw error("expected one value, not a list or mapping.");
    }
    if (scalar.getValue().isBlank()) {
      throw error("is empty. Give it a value, or remove it.");
    }
    return scalar.getValue().strip();
  }

  /** The text as {@code parser} reads it. A failure of the parser gains this value's position. */
  public <T> T as(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (Failure failure) {
      throw error(failure.getMessage());
    }
  }

  public String oneOf(String kind, Collection<String> known) {
    String text = text();
    if (!known.contains(text)) {
      throw error("unknown " + kind + " " + shown(text) + ". " + Suggestion.among(text, known));
    }
    return text;
  }

  /** True or false, in any letter case. */
  public boolean truth() {
    String text = text();
    return Boolean.parseBoolean(
        text.matches("(?i)true|false") ? text : oneOf("value", List.of("true", "false")));
  }

  /** A constant of {@code type}, written in lower case with hyphens. */
  public <E extends Enum<E>> E choice(Class<E> type) {
    E[] constants = type.getEnumConstants();
    List<String> names =
        Arrays.stream(constants)
            .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    return constants[names.indexOf(oneOf("value", names))];
  }

  /** Zero or more. Underscores may group the digits. */
  public BigDecimal decimal() {
    return number().orElseThrow(() -> error("expected a number of 0 or more, such as 2.50."));
  }

  /** From 1 to {@code max}. Underscores may group the digits. */
  public long count(long max) {
    return number()
        .filter(number -> number.scale() == 0 && number.signum() > 0)
        .filter(number -> number.compareTo(BigDecimal.valueOf(max)) <= 0)
        .orElseThrow(() -> error("expected a whole number from 1 to " + max + "."))
        .longValue();
  }

  public Duration duration() {
    Matcher parts = DURATION.matcher(text());
    if (!parts.matches()) {
      throw error("expected a whole number and a unit, such as 500ms, 30s, 5m, 72h or 3d.");
    }
    ChronoUnit unit =
        switch (parts.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        };
    Duration duration = Duration.of(Long.parseLong(parts.group(1)), unit);
    if (duration.isZero() || duration.compareTo(LONGEST) > 0) {
      throw error("must be from 1ms to " + LONGEST.toDays() + "d.");
    }
    return duration;
  }

  /** The file and line. */
  public String origin() {
    return file.name() + ":" + line;
  }

  public Failure error(String problem) {
    return file.error(line, key.isEmpty() ? problem : key + ": " + problem);
  }

  private Optional<BigDecimal> number() {
    return Optional.of(text().replace("_", ""))
        .filter(NUMBER.asMatchPredicate())
        .map(BigDecimal::new);
  }

  private String keyOf(String name) {
    return key.isEmpty() ? name : key + "." + name;
  }

  /** What is long, or follows a colon that lacks its space, may be a pasted secret. */
  private static String shown(String text) {
    int end = text.indexOf(':') + 1;
    if (end == 0 || end > LONGEST_SHOWN) {
      end = text.length() > LONGEST_SHOWN ? 4 : text.length();
    }
    return "\"" + text.substring(0, end) + (end < text.length() ? "...\"" : "\"");
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
