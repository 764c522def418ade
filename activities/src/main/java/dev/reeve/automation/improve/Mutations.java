package dev.reeve.automation.improve;

import static java.util.Objects.requireNonNull;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.resource.brain.SkillProjects;
import dev.reeve.resource.revision.Commits;
import dev.reeve.resource.revision.Commits.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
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

  /**
   * A new skill is then the project's alone, and one that only some have is its too.
   *
   * @throws Failure {@code foreign_skill} if it would change what only other projects have
   */
  public Optional<String> commit(
      String base, Map<String, Optional<File>> files, @Nullable String project, String message) {
    Map<String, Optional<File>> all = new TreeMap<>(files);
    List<String> known = commits.paths(base);
    files.forEach((path, file) -> {
      if (project != null && file.isPresent() && path.matches("skills/[^/]+/SKILL\\.md")) {
        Optional<SortedSet<String>> owners = owners(base, path);
        SortedSet<String> names = owners.orElseGet(TreeSet::new);
        if ((owners.isPresent() || !known.contains(path)) && names.add(project)) {
          all.put(listOf(path), Optional.of(new File(SkillProjects.format(names), false)));
        }
      }
    });
    Optional<String> commit = commits.write(base, all, message);
    commit.stream()
        .flatMap(it -> commits.changed(base, it).stream())
        .filter(files::containsKey)
        .forEach(path -> requireOwn(base, path, project));
    return commit;
  }

  /** Refuses a path in a skill that only other projects have. No trial would speak for those. */
  public void requireOwn(String base, String path, @Nullable String project) {
    if (path.matches("(?s)skills/[^/]+/.*")
        && owners(base, path)
            .filter(names -> !names.isEmpty() && (project == null || !names.contains(project)))
            .isPresent()) {
      throw Failure.conflict(
          "foreign_skill", Json.write(path) + " is in a skill that only other projects have.");
    }
  }

  private Optional<SortedSet<String>> owners(String base, String path) {
    return commits.file(base, listOf(path)).map(list -> SkillProjects.parse(list.text()));
  }

  private static String listOf(String path) {
    return "skills/" + path.split("/", 3)[1] + "/" + SkillProjects.FILE;
  }
}
