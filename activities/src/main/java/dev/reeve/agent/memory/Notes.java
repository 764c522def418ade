package dev.reeve.agent.memory;

import dev.reeve.agent.context.Knowledge;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.memory.KnowledgeOrigins;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The brain's knowledge as its operator sees it. */
public record Notes(Knowledge knowledge, KnowledgeOrigins origins) {
  /**
   * One file.
   *
   * @param origins of all its versions, newest first. Those with its digest are of this one
   */
  public record Note(
      String name,
      String description,
      String content,
      boolean truncated,
      String digest,
      List<KnowledgeOrigins.Origin> origins) {}

  /** A project's and those for all, or with null every one. */
  public Page<Knowledge.Entry> list(@Nullable String project, Paging paging) {
    Page<String> names =
        paging.slice(project == null ? knowledge.names() : knowledge.namesFor(project));
    return new Page<>(names.items().stream().map(this::entry).toList(), names.next());
  }

  private Knowledge.Entry entry(String name) {
    return knowledge
        .entry(name)
        .orElseGet(() ->
            new Knowledge.Entry(
                name,
                "Left out: a note is a UTF-8 file inside knowledge/, whose name ends in .md.",
                Knowledge.pathOf(name)));
  }

  public Note show(String given) {
    String name = Knowledge.name(given);
    Knowledge.Text text =
        knowledge
            .read(name)
            .orElseThrow(() ->
                Failure.notFound(
                    "knowledge_not_found",
                    "The brain has no UTF-8 file knowledge/%s.md.".formatted(name)));
    return new Note(
        name,
        knowledge.entry(name).map(Knowledge.Entry::description).orElse(""),
        text.content(),
        !text.isWhole(),
        text.digest(),
        origins.of(name));
  }
}
