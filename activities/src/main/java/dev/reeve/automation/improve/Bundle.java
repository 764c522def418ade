package dev.reeve.automation.improve;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A reflection and its lessons, as the one file of a skill. */
record Bundle(Proposal.Skill skill, List<Proposal.Lesson> lessons) {
  private static final CharMatcher BLANK =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());
  private static final int LONGEST_LINEAGE = 20;

  /** Where a bundle came from. */
  record Origin(String improvement, String proposal, List<Evidence.Piece> evidence) {}

  String path() {
    return "skills/" + skill.name() + "/SKILL.md";
  }

  /** Of what it says, whatever its spacing, its citations and the order of its lessons. */
  String digest() {
    Stream<String> said = Stream.of(skill.name(), skill.description(), skill.guidance());
    Stream<String> learnt =
        lessons.stream().map(it -> Words.of(it.kind()) + " " + oneLine(it.text()));
    return Digests.of(
        Stream.concat(said.map(Bundle::oneLine), learnt.distinct().sorted())
            .collect(joining("\n")));
  }

  /** The file's text, which is {@code installed} itself if that says the same. */
  String replacing(Optional<String> installed, Origin origin) {
    List<String> lineage = new ArrayList<>();
    if (installed.isPresent()) {
      String old = field(installed.get(), "digest").orElseGet(() -> Digests.of(installed.get()));
      if (old.equals(digest())) {
        return installed.get();
      }
      lineage.add(old);
      field(installed.get(), "lineage").stream()
          .flatMap(list -> Stream.of(list.split("[\\[\\], ]+", -1)))
          .filter(digest -> digest.matches("\\p{XDigit}{64}"))
          .limit(LONGEST_LINEAGE - 1)
          .forEach(lineage::add);
    }
    List<Evidence.Piece> evidence = origin.evidence();
    return """
    ---
    name: %s
    description: %s
    digest: %s
    lineage: %s
    improvement: %s
    proposal: %s
    sources: %s
    evidence: %s
    evidence-digest: %s
    cites: %s
    ---
    %s
    %s\
    """
        .formatted(
            skill.name(),
            Json.write(oneLine(skill.description())),
            digest(),
            lineage,
            origin.improvement(),
            origin.proposal(),
            evidence.stream().map(Evidence.Piece::source).distinct().toList(),
            evidence.stream().map(Evidence.Piece::artifact).toList(),
            Digests.of(evidence.stream().map(Evidence.Piece::digest).sorted().collect(joining())),
            skill.evidence(),
            skill.guidance().strip(),
            Stream.of(Proposal.Topic.values()).map(this::section).collect(joining()));
  }

  static String oneLine(String text) {
    return BLANK.trimAndCollapseFrom(text, ' ');
  }

  private String section(Proposal.Topic topic) {
    String items =
        lessons.stream()
            .filter(lesson -> lesson.kind() == topic)
            .map(
                it -> "- %s (%s)\n".formatted(oneLine(it.text()), String.join(", ", it.evidence())))
            .distinct()
            .collect(joining());
    return items.isEmpty() ? "" : "\n## Lessons: " + Words.of(topic) + "\n\n" + items;
  }

  private static Optional<String> field(String text, String key) {
    return text.lines()
        .skip(1)
        .takeWhile(line -> text.startsWith("---") && !line.strip().equals("---"))
        .filter(line -> line.startsWith(key + ":"))
        .map(line -> line.substring(key.length() + 1).strip())
        .findFirst();
  }
}
