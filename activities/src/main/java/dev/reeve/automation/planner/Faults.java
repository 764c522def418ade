package dev.reeve.automation.planner;

import dev.reeve.base.db.Words;
import dev.reeve.record.action.Capability;
import dev.reeve.workflows.plan.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What is wrong with an answer that matches its schema. No model has a say in it. */
final class Faults {
  private Faults() {}

  static List<String> of(Stage hop, JsonNode answer, Blueprint before, Roster roster) {
    List<String> given =
        answer.path("tasks").valueStream().map(task -> task.path("id").asString()).toList();
    Blueprint plan = before.with(hop, answer);
    List<String> faults = new ArrayList<>();
    if (answer.has("tasks")) {
      name(faults, "Missing", plan.ids().stream().filter(id -> !given.contains(id)));
      name(faults, "Invented", given.stream().filter(id -> !plan.ids().contains(id)));
      name(faults, "Repeated", given.stream().filter(id -> Collections.frequency(given, id) > 1));
    }
    Function<Task, Optional<String>> check =
        switch (hop) {
          case ORDER -> task -> unknownNeeds(task, plan);
          case CAPABILITIES -> task -> beyondEveryRole(task, roster);
          case ROLES -> task -> beyondItsRole(task, roster);
          case OUTPUTS -> Faults::repeatedFile;
          case CHECKS -> task -> beyondItsRole(task, roster).or(() -> templateInCommand(task));
          default -> _ -> Optional.empty();
        };
    plan.tasks().forEach(task -> check.apply(task).ifPresent(faults::add));
    if (hop == Stage.ORDER) {
      new Graph(plan.tasks())
          .cycle()
          .ifPresent(ids -> faults.add("A cycle: " + String.join(" needs ", ids) + "."));
    }
    return faults;
  }

  private static void name(List<String> faults, String what, Stream<String> ids) {
    List<String> named = ids.distinct().toList();
    if (!named.isEmpty()) {
      faults.add(what + " task ids: " + String.join(", ", named) + ".");
    }
  }

  private static Optional<String> unknownNeeds(Task task, Blueprint plan) {
    List<String> unknown = task.needs().stream().filter(id -> !plan.ids().contains(id)).toList();
    return unknown.isEmpty()
        ? Optional.empty()
        : Optional.of(task.id() + " needs invented task ids: " + String.join(", ", unknown) + ".");
  }

  private static Optional<String> beyondEveryRole(Task task, Roster roster) {
    return roster.members().stream()
            .anyMatch(role -> role.capabilities().containsAll(task.capabilities()))
        ? Optional.empty()
        : Optional.of(
            "%s needs %s, and no role is granted all of that."
                .formatted(task.id(), inWords(task.capabilities().stream())));
  }

  private static Optional<String> beyondItsRole(Task task, Roster roster) {
    if (task.role() == null) {
      return Optional.empty();
    }
    Optional<Roster.Member> role = roster.find(task.role());
    if (role.isEmpty()) {
      return Optional.of(
          "%s has the unknown role %s. The roles are %s."
              .formatted(task.id(), task.role(), String.join(", ", roster.names())));
    }
    String lacking =
        inWords(
            Stream.concat(
                    task.capabilities().stream(),
                    task.commands().stream().map(_ -> Capability.START_PROCESS))
                .filter(needed -> !role.get().capabilities().contains(needed)));
    return lacking.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s needs %s, which the role %s is not granted."
                .formatted(task.id(), lacking, task.role()));
  }

  private static Optional<String> repeatedFile(Task task) {
    return task.outputs().stream().map(Task.Output::file).distinct().count() < task.outputs().size()
        ? Optional.of(task.id() + " names a file twice.")
        : Optional.empty();
  }

  private static Optional<String> templateInCommand(Task task) {
    return task.commands().stream().anyMatch(command -> command.contains("${{"))
        ? Optional.of("A command of " + task.id() + " holds ${{, which none may.")
        : Optional.empty();
  }

  private static String inWords(Stream<Capability> capabilities) {
    return String.join(", ", capabilities.distinct().map(Words::of).toList());
  }
}
