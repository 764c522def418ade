package dev.reeve.e2e.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("core")
class ArchitectureTest {
  /** The packages of {@code activities}. Each may use those above it and to its left. */
  private static final String LAYERS =
      """
      base        failure text log json http config db redis lease blob git schema
      record      action secret artifact journal outbox approval budget session host access audit
      resource    breaker program login model forge brain project snapshot revision memory oauth mcp
      govern      policy gate
      agent       context tool gateway relay harness vendor claude codex opencode runner turn memory prefix workspace build credential pullrequest brain
      control     admission conversation child reconcile cluster telemetry
      automation  step scenario trigger planner trial improve marketplace upkeep
      channel     telegram webhook
      assembly
      """;

  /** The modules that each module may use. */
  private static final Map<String, List<String>> MODULES =
      Map.of(
          "workflows", List.of(),
          "sandbox", List.of(),
          "migrations", List.of(),
          "stack", List.of(),
          "activities", List.of("workflows", "sandbox", "migrations"),
          "worker", List.of("activities", "workflows"),
          "api", List.of("activities"),
          "cli", List.of("activities", "sandbox", "stack", "worker", "api"));

  private static final List<String> ACTIVITIES =
      LAYERS.lines().flatMap(ArchitectureTest::packagesOfRow).toList();
  private static final String SPRING = "org.springframework.";
  private static final String TEMPORAL = "io.temporal.";
  private static final String JOOQ = "org.jooq.";

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.reeve");

  @Test
  void everyPackageIsInAModuleOrInTheTableOfLayers() {
    assertThat(PRODUCT.stream().map(ArchitectureTest::moduleOf).distinct())
        .containsExactlyInAnyOrderElementsOf(MODULES.keySet());
  }

  @Test
  void aModuleUsesOnlyThoseThatItMay() {
    assertNoDependency((from, to) ->
        !moduleOf(from).equals(moduleOf(to))
            && !MODULES.getOrDefault(moduleOf(from), List.of()).contains(moduleOf(to)));
  }

  @Test
  void aPackageOfActivitiesUsesOnlyThoseAboveItOrToItsLeft() {
    assertNoDependency((from, to) -> placeOf(from) >= 0 && placeOf(to) > placeOf(from));
  }

  @Test
  void workflowsUseOnlyTheTemporalSdk() {
    classes()
        .that()
        .resideInAPackage("dev.reeve.workflows..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.reeve.workflows..",
            "io.temporal..",
            "java.lang..",
            "java.time",
            "java.util",
            "java.util.function",
            "java.util.stream",
            "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void theSearchForALibraryFindsItWhereItIsAllowed() {
    assertThat(uses(type -> moduleOf(type).equals("api"), SPRING)).isNotEmpty();
    assertThat(uses(type -> moduleOf(type).equals("worker"), TEMPORAL)).isNotEmpty();
    assertThat(uses(type -> moduleOf(type).equals("activities"), JOOQ)).isNotEmpty();
  }

  @Test
  void activitiesUseNoSpring() {
    assertThat(uses(type -> moduleOf(type).equals("activities"), SPRING)).isEmpty();
  }

  @Test
  void theSandboxUsesNoTemporalSpringOrSql() {
    assertThat(
            uses(
                type -> moduleOf(type).equals("sandbox"),
                TEMPORAL,
                SPRING,
                JOOQ,
                "java.sql.",
                "javax.sql.",
                "org.postgresql."))
        .isEmpty();
  }

  @Test
  void onlyModelCallsCallsAModel() {
    JavaClass model = PRODUCT.get("dev.reeve.resource.model.Model");

    assertThat(
            PRODUCT.stream()
                .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
                .filter(access ->
                    access.getName().equals("call")
                        && access.getTargetOwner().isAssignableTo(model.getName()))
                .map(access -> access.getOriginOwner().getName()))
        .containsOnly("dev.reeve.resource.model.ModelCalls");
  }

  @Test
  void onlyTheGateIssuesPermits() {
    classes()
        .that()
        .implement("dev.reeve.govern.gate.Permit")
        .should()
        .resideInAPackage("dev.reeve.govern.gate")
        .andShould()
        .notBePublic()
        .check(PRODUCT);
  }

  @Test
  void clientCommandsReachNoSpringTemporalOrJooq() {
    Predicate<JavaClass> server = type -> type.getName().startsWith("dev.reeve.cli.server.");
    Set<JavaClass> reached = new HashSet<>();
    Deque<JavaClass> next = new ArrayDeque<>();
    PRODUCT.stream()
        .filter(type -> moduleOf(type).equals("cli"))
        .filter(server.negate())
        .forEach(next::add);
    while (!next.isEmpty()) {
      JavaClass type = next.remove();
      // Main names every command, and loads only the one that is run.
      boolean dispatcher = type.getName().equals("dev.reeve.cli.Main");
      if (reached.add(type)) {
        ownDependencies(type)
            .map(Dependency::getTargetClass)
            .filter(target -> !dispatcher || !server.test(target))
            .forEach(next::add);
      }
    }

    assertThat(reached).isNotEmpty();
    assertThat(uses(reached::contains, SPRING, TEMPORAL, JOOQ)).isEmpty();
  }

  private static void assertNoDependency(BiPredicate<JavaClass, JavaClass> forbidden) {
    assertThat(
            PRODUCT.stream()
                .flatMap(ArchitectureTest::ownDependencies)
                .filter(use -> forbidden.test(use.getOriginClass(), use.getTargetClass()))
                .map(Dependency::getDescription))
        .isEmpty();
  }

  private static Stream<Dependency> ownDependencies(JavaClass type) {
    return type.getDirectDependenciesFromSelf().stream()
        .filter(use -> use.getTargetClass().getName().startsWith("dev.reeve."));
  }

  private static List<String> uses(Predicate<JavaClass> users, String... libraries) {
    return PRODUCT.stream()
        .filter(users)
        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
        .filter(use -> Stream.of(libraries).anyMatch(use.getTargetClass().getName()::startsWith))
        .map(Dependency::getDescription)
        .toList();
  }

  /** The package itself, for one that belongs nowhere. */
  private static String moduleOf(JavaClass type) {
    if (placeOf(type) >= 0) {
      return "activities";
    }
    return MODULES.keySet().stream()
        .filter(module ->
            !module.equals("activities") && type.getName().startsWith("dev.reeve." + module + "."))
        .findFirst()
        .orElse(type.getPackageName());
  }

  private static int placeOf(JavaClass type) {
    return ACTIVITIES.indexOf(type.getPackageName().replaceFirst("^((\\w+\\.){3}\\w+)\\..*", "$1"));
  }

  private static Stream<String> packagesOfRow(String row) {
    List<String> words = List.of(row.split(" +", -1));
    String layer = "dev.reeve." + words.getFirst();
    return words.size() == 1
        ? Stream.of(layer)
        : words.stream().skip(1).map(name -> layer + "." + name);
  }
}
