package dev.reeve.automation.step;

import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A value of a scenario with expressions in its strings. A string that is one expression keeps that
 * value's type. What an expression yields is never read as a template.
 */
public final class Template {
  static final String OPEN = "${{";
  static final String CLOSE = "}}";

  /** Other tools' ways to write an expression, which here would quietly stay text. */
  private static final Pattern MISSPELLED =
      Pattern.compile("(\\{\\{|\\$\\{)\\s*+(inputs|steps|vars)\\.\\w{1,64}");

  private static final Pattern BRACES =
      Pattern.compile("\\$\\{\\{|(\\{\\{|\\$\\{)(?=\\s*+(inputs|steps|vars)\\.)");

  private final BiFunction<Scope, Allowance, JsonNode> filling;
  private final List<Expression> expressions;

  private Template(BiFunction<Scope, Allowance, JsonNode> filling, List<Expression> expressions) {
    this.filling = filling;
    this.expressions = expressions;
  }

  static Template constant(JsonNode value) {
    return new Template((_, _) -> value, List.of());
  }

  public static Template read(YamlValue value, List<String> variables) {
    return read(value.json(), value, variables);
  }

  /** For a value that the caller has put together from what stands at {@code source}. */
  static Template read(JsonNode value, YamlValue source, List<String> variables) {
    try {
      return of(value, variables);
    } catch (Failure invalid) {
      throw source.error(invalid.getMessage());
    }
  }

  public JsonNode fill(Scope scope) {
    return filling.apply(scope, new Allowance());
  }

  public Stream<Expression> expressions() {
    return expressions.stream();
  }

  /** The template that yields exactly this text. */
  public static String literal(String text) {
    return BRACES.matcher(text).replaceAll("\\${{ '$0' }}");
  }

  /** A string as it is, and anything else as JSON. */
  public static String textOf(JsonNode value) {
    return value.isString() ? value.stringValue() : Json.write(value);
  }

  private static Template of(JsonNode value, List<String> variables) {
    if (value.isString()) {
      return ofText(value.stringValue(), variables);
    }
    if (value.isArray()) {
      List<Template> items = value.valueStream().map(item -> of(item, variables)).toList();
      return from(
          items,
          (scope, allowance) ->
              Json.MAPPER
                  .createArrayNode()
                  .addAll(
                      items.stream().map(item -> item.filling.apply(scope, allowance)).toList()));
    }
    if (value.isObject()) {
      Map<String, Template> fields = new LinkedHashMap<>();
      value.forEachEntry((key, field) -> fields.put(key, of(field, variables)));
      return from(
          fields.values(),
          (scope, allowance) -> {
            ObjectNode object = Json.MAPPER.createObjectNode();
            fields.forEach((key, field) -> object.set(key, field.filling.apply(scope, allowance)));
            return object;
          });
    }
    return constant(value);
  }

  private static Template ofText(String text, List<String> variables) {
    List<Template> parts = new ArrayList<>();
    int done = 0;
    for (int open = text.indexOf(OPEN); open >= 0; open = text.indexOf(OPEN, done)) {
      int close = text.indexOf(CLOSE, open);
      if (close < 0) {
        throw Failure.invalid(
            "invalid_expression", "an expression that starts with ${{ has no }}.");
      }
      if (open > done) {
        parts.add(plain(text.substring(done, open)));
      }
      var expression = new Expression(text.substring(open + OPEN.length(), close), variables);
      parts.add(new Template(expression::evaluate, List.of(expression)));
      done = close + CLOSE.length();
    }
    if (done < text.length()) {
      parts.add(plain(text.substring(done)));
    }
    return parts.size() == 1
        ? parts.getFirst()
        : from(
            parts,
            (scope, allowance) ->
                string(
                    parts.stream()
                        .map(part -> textOf(part.filling.apply(scope, allowance)))
                        .collect(Collectors.joining())));
  }

  private static Template plain(String text) {
    Matcher slip = MISSPELLED.matcher(text);
    if (slip.find()) {
      throw Failure.invalid(
          "invalid_expression",
          "an expression stands within ${{ }}, and %s does not. To mean the text, write %s."
              .formatted(slip.group(), literal(slip.group())));
    }
    return constant(string(text));
  }

  private static Template from(
      Collection<Template> parts, BiFunction<Scope, Allowance, JsonNode> filling) {
    return new Template(filling, parts.stream().flatMap(Template::expressions).toList());
  }

  private static JsonNode string(String text) {
    return Json.MAPPER.getNodeFactory().stringNode(text);
  }
}
