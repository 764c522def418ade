package dev.reeve.automation.step;

import com.google.common.base.Ascii;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An expression in the Common Expression Language. It reaches nothing but its variables, always
 * ends, has a bound on its memory, and matches patterns in linear time.
 */
public final class Expression {
  /** The variables of a scenario's expressions. */
  public static final List<String> IN_RUNS =
      List.of("inputs", "steps", "vars", "run", "item", "index");

  /** Stands for a variable that is used whole, and not by a named field. */
  public static final String WHOLE = "";

  private static final CelOptions LIMITS =
      CelOptions.current()
          .maxExpressionCodePointSize(4_000)
          .comprehensionMaxIterations(10_000)
          .maxRegexProgramSize(2_000)
          .enableHeterogeneousNumericComparisons(true)
          .build();
  private static final Pattern HYPHENATED =
      Pattern.compile("\\b(inputs|steps|vars)\\.[\\w.]+-[A-Za-z]");
  private static final Map<List<String>, Cel> LANGUAGES = new ConcurrentHashMap<>();

  private final String text;
  private final CelRuntime.Program program;
  private final List<Reference> references;
  private final List<CelExpr.CelCall> multiplying;

  /**
   * Compiles it.
   *
   * @throws Failure {@code invalid_expression}
   */
  public Expression(String text, List<String> variables) {
    this.text = text.strip();
    Cel language = LANGUAGES.computeIfAbsent(variables, Expression::language);
    try {
      CelAbstractSyntaxTree tree = language.compile(text).getAst();
      program = language.createProgram(tree);
      references =
          CelNavigableAst.fromAst(tree)
              .getRoot()
              .allNodes()
              .filter(node -> node.getKind() == CelExpr.ExprKind.Kind.IDENT)
              .filter(node -> variables.contains(node.expr().ident().name()))
              .map(Reference::from)
              .toList();
      multiplying =
          CelNavigableAst.fromAst(tree)
              .getRoot()
              .allNodes()
              .map(node -> node.expr().callOrDefault())
              .filter(Allowance::multiplies)
              .toList();
    } catch (CelValidationException e) {
      throw Failure.invalid(
          "invalid_expression",
          "the expression is not valid CEL: "
              + (HYPHENATED.matcher(text).find()
                  ? "write a name with a hyphen as in steps['run-tests']. "
                  : "")
              + e.getErrors().getFirst().getMessage());
    } catch (CelEvaluationException e) {
      throw Failure.invalid(
          "invalid_expression", "the expression is not valid CEL: " + e.getMessage());
    }
  }

  /** A value that is one expression, with or without the braces of a template. */
  public static Expression read(YamlValue value, List<String> variables) {
    return value.as(text ->
        new Expression(
            text.startsWith(Template.OPEN) && text.endsWith(Template.CLOSE)
                ? text.substring(Template.OPEN.length(), text.length() - Template.CLOSE.length())
                : text,
            variables));
  }

  public String text() {
    return text;
  }

  /** The fields of this variable that it names. */
  public Set<String> uses(String variable) {
    return references(variable).map(reference -> reference.field(0)).collect(Collectors.toSet());
  }

  public Stream<Reference> references(String variable) {
    return references.stream().filter(reference -> reference.variable().equals(variable));
  }

  /**
   * Its value.
   *
   * @throws Failure {@code expression_failed}
   */
  public JsonNode evaluate(Scope scope) {
    return evaluate(scope, new Allowance());
  }

  JsonNode evaluate(Scope scope, Allowance allowance) {
    Map<String, Object> values = new HashMap<>();
    references.stream()
        .map(Reference::variable)
        .distinct()
        .forEach(variable -> {
          JsonNode value =
              variable.equals("steps")
                  ? results(uses(variable), scope)
                  : scope.variables().apply(variable);
          if (value != null) {
            values.put(variable, CelValues.of(value));
          }
        });
    try {
      Object result = program.trace(values, allowance.meter(multiplying));
      allowance.charge(result);
      return CelValues.toJson(result);
    } catch (CelEvaluationException | Failure e) {
      throw failed(Ascii.truncate(String.valueOf(e.getMessage()), 500, "..."));
    }
  }

  public boolean holds(Scope scope) {
    JsonNode value = evaluate(scope);
    if (!value.isBoolean()) {
      throw failed("it is neither true nor false.");
    }
    return value.booleanValue();
  }

  Failure failed(String reason) {
    return Failure.invalid("expression_failed", "The expression `" + text + "` failed: " + reason);
  }

  private static JsonNode results(Set<String> steps, Scope scope) {
    ObjectNode results = Json.MAPPER.createObjectNode();
    steps.forEach(step -> results.set(step, scope.steps().apply(step)));
    return results;
  }

  private static Cel language(List<String> variables) {
    CelBuilder builder =
        CelFactory.plannerCelBuilder()
            .setOptions(LIMITS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addCompilerLibraries(CelExtensions.strings())
            .addRuntimeLibraries(CelExtensions.strings());
    variables.forEach(variable -> builder.addVar(variable, SimpleType.DYN));
    return builder.build();
  }
}
