package dev.reeve.automation.improve;

import static java.util.Objects.requireNonNull;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.json.Json;
import dev.reeve.resource.revision.Commits;
import dev.reeve.resource.revision.Commits.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes one commit of a proposal, or of any other files that are meant for a project. */
public record Mutations(Commits commits) {
  /** The commit is empty if the brain says the same already. */
  record Mutation(String digest, Optional<String> commit) {}

  Mutation of(Proposal proposal, Bundle.Origin origin, String base, @Nullable String project) {
    SortedMap<String, Optional<File>> files = new TreeMap<>();
    String digest;
    if (proposal.kind() == Proposal.Kind.REFLECTION) {
      var bundle = new Bundle(requireNonNull(proposal.skill()), proposal.lessons());
      Optional<String> installed = commits.file(base, bundle.path()).map(File::text);
      files.put(bundle.path(), Optional.of(new File(bundle.replacing(installed, origin), false)));
      digest = bundle.digest();
    } else {
      for (Proposal.File file : proposal.files()) {
        files.put(
            file.path(),
            Optional.ofNullable(file.content()).map(text -> new File(text, text.startsWith("#!"))));
      }
      digest = Digests.of(Json.write(files));
    }
    String message =
        Bundle.oneLine(proposal.summary()) + "\n\nImprovement: " + origin.improvement();
    return new Mutation(digest, commit(base, files, project, message));
  }

  /** A new skill is then the project's alone, and one that only some have is its too. */
  public Optional<String> commit(
      String base, Map<String, Optional<File>> files, @Nullable String project, String message) {
    Map<String, Optional<File>> all = new TreeMap<>(files);
    List<String> known = commits.paths(base);
    files.forEach((path, file) -> {
      if (project != null && file.isPresent() && path.matches("skills/[^/]+/SKILL\\.md")) {
        String list = path.replaceFirst("SKILL\\.md$", ".projects");
        Optional<String> names = commits.file(base, list).map(File::text);
        if (names.isPresent()
            ? names.get().lines().noneMatch(line -> line.strip().equals(project))
            : !known.contains(path)) {
          String before = names.orElse("# Only these projects have this skill.").stripTrailing();
          all.put(list, Optional.of(new File(before + "\n" + project + "\n", false)));
        }
      }
    });
    return commits.write(base, all, message);
  }
}
