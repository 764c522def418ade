package dev.reeve.e2e.orchestration;

import static dev.reeve.e2e.base.Names.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A run of a scenario, as the API serves it. */
record ScenarioRun(Reeve reeve, String id) {
  /** Writes a new scenario, and returns its name. */
  static String define(Reeve reeve, String yaml) {
    String name = unique("scenario");
    reeve.machine().write(file(reeve, name), yaml);
    return name;
  }

  static Path file(Reeve reeve, String name) {
    return reeve.home().resolve("brain/scenarios/" + name + ".yaml");
  }

  static ScenarioRun of(Reeve reeve, String yaml) {
    return start(reeve, define(reeve, yaml), Map.of());
  }

  static ScenarioRun start(Reeve reeve, String name, Map<String, ?> request) {
    return new ScenarioRun(
        reeve, reeve.api().post("/scenarios/" + name + "/runs", request).expect(202).text("id"));
  }

  /** A new project with one commit. */
  static Path repository(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("README"), "A project.");
    Stream.of(
            "init -q",
            "config user.name Tester",
            "config user.email t@example.com",
            "add .",
            "commit -qm First")
        .forEach(arguments -> git(reeve, project, arguments));
    return project;
  }

  static String git(Reeve reeve, Path project, String arguments) {
    return reeve
        .machine()
        .run(
            "sh",
            "-c",
            "\"$0\" -C \"$1\" " + arguments,
            Launcher.tools().program("git").toString(),
            project.toString())
        .expect(0);
  }

  String path() {
    return "/runs/" + id;
  }

  Json show() {
    return reeve.api().get(path()).expect(200);
  }

  Json step(String name) {
    return show().list("steps").stream()
        .filter(step -> step.text("name").equals(name))
        .findFirst()
        .orElseThrow();
  }

  Response post(String verb, Object body, String... headers) {
    return reeve.api().post(path() + "/" + verb, body, headers);
  }

  /** Waits for its end, which must be this one. */
  Json await(String status) {
    Json ended =
        Wait.forValue(
            "the end of " + id, () -> Optional.of(show()).filter(run -> run.has("endedAt")));
    assertThat(ended.text("status")).as("%s", ended).isEqualTo(status);
    return ended;
  }

  Card awaitCard(String step) {
    return Wait.forValue(
        "a card at " + step + " of " + id,
        () -> {
          assertThat(show().has("endedAt")).as("%s", show()).isFalse();
          return Optional.of(step(step))
              .filter(found -> found.has("approvalId"))
              .map(found -> new Card(reeve.api(), found.text("approvalId")));
        });
  }

  /** Runs {@code temporal workflow VERB} on its workflow. */
  String workflow(String verb, String... options) {
    return reeve.workflow(verb, "run/" + id, options);
  }
}
