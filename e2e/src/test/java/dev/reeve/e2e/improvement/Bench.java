package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.forValue;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Revisions of a Reeve's brain, made without touching its checkout, and their scorecards. */
record Bench(Reeve reeve) {
  static final String OLD = "You are the incumbent.";
  static final String NEW = "You are the candidate.";

  static boolean isCandidate(Prompt prompt) {
    return prompt.system().contains(NEW);
  }

  static String role(Script model, String prompt, String... settings) {
    return "---\nruntime: native:chat/%s\n%s\n---\n%s\n"
        .formatted(model.name(), String.join("\n", settings), prompt);
  }

  /** A commit on top of the head, with these files. */
  String revision(Map<String, String> files) {
    Path tree = reeve.machine().newDirectory();
    files.forEach((path, text) -> reeve.machine().write(tree.resolve(path), text));
    String script =
        """
        export GIT_DIR=$1 GIT_WORK_TREE=$2 GIT_INDEX_FILE=$2.index
        cd "$2" && git read-tree HEAD && git add --ignore-removal . &&
          git -c user.name=Test -c user.email=test@localhost commit-tree -p HEAD -m Try "$(git write-tree)"
        """;
    return reeve
        .machine()
        .run(
            "bash",
            "-c",
            script,
            "bash",
            reeve.home().resolve("brain/.git").toString(),
            tree.toString())
        .expect(0)
        .strip();
  }

  /** The request for a manifest, on a new role whose prompt alone the candidate changes. */
  Map<String, Object> request(Script model, String manifest) {
    String role = unique("role");
    String file = "roles/" + role + ".md";
    return new HashMap<>(
        Map.of(
            "source", "role: " + role + "\n" + manifest,
            "incumbent", revision(Map.of(file, role(model, OLD))),
            "candidate", revision(Map.of(file, role(model, NEW)))));
  }

  String start(Map<String, ?> request) {
    return reeve.api().post("/scorecards", request).expect(202).text("id");
  }

  /** Puts the brain back as it was afterwards, since other tests share it. */
  <T> T withManifest(String name, String text, Supplier<T> work) throws IOException {
    Path file = reeve.home().resolve("brain/constitution/Evaluation/" + name + ".yaml");
    Optional<String> before =
        Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
    reeve.machine().write(file, text);
    try {
      return work.get();
    } finally {
      Files.delete(file);
      before.ifPresent(old -> reeve.machine().write(file, old));
    }
  }

  Json show(String id) {
    return reeve.api().get("/scorecards/" + id).expect(200);
  }

  Json await(String id) {
    return forValue("a verdict", () -> Optional.of(show(id)).filter(card -> card.has("verdict")));
  }

  static List<String> outcomes(Json card, String side) {
    return card.list("pairs").stream().map(pair -> pair.text(side + "/outcome")).toList();
  }
}
