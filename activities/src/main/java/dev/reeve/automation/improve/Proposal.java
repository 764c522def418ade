package dev.reeve.automation.improve;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An improver's answer, which has matched its schema. */
record Proposal(
    Kind kind, String summary, List<File> files, @Nullable Skill skill, List<Lesson> lessons) {
  enum Kind {
    REFLECTION,
    CHANGE,
    NONE
  }

  /** Without content it is deleted. */
  record File(String path, @Nullable String content) {}

  record Skill(String name, String description, String guidance, List<String> evidence) {}

  record Lesson(Topic kind, String text, List<String> evidence) {}

  enum Topic {
    KNOWLEDGE,
    RUNNER,
    TOOL,
    POLICY
  }

  Proposal {
    files = Objects.requireNonNullElse(files, List.of());
    lessons = Objects.requireNonNullElse(lessons, List.of());
  }
}
