package dev.reeve.api;

import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.context.SkillInstalls;
import dev.reeve.agent.memory.Notes;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.memory.Memories;
import dev.reeve.resource.memory.Memory;
import dev.reeve.resource.project.Projects;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Memory")
final class MemoryRoutes {
  record NewMemory(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String text,
      @Nullable String project) {}

  record MemoryMatches(List<Memory> items, List<String> notices) {}

  record SkillName(@Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String name) {}

  private static final int LONGEST_NAME = 256;

  private final Memories memories;
  private final Notes notes;
  private final SkillInstalls skills;
  private final Projects projects;

  MemoryRoutes(Reeve reeve) {
    memories = reeve.memory().memories();
    notes = reeve.memory().notes();
    skills = reeve.memory().skills();
    projects = reeve.projects();
  }

  @PostMapping("/memories")
  @Operation(summary = "Add a memory for a project, or for the sessions that have none")
  Memory addMemory(@RequestBody NewMemory body) throws InterruptedException {
    String text = Fields.required("text", Fields.text("text", body.text(), 4 * Memory.LONGEST));
    return memories.add(known(body.project()), text);
  }

  @GetMapping("/memories")
  @Operation(summary = "List the memories of a project, or all, newest first")
  Page<Memory> listMemories(
      @RequestParam(required = false) @Nullable String project,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return memories.list(known(project), Paging.of(cursor, limit));
  }

  @GetMapping("/memories/search")
  @Operation(summary = "Search the memories of a project, or of the sessions that have none")
  MemoryMatches searchMemories(
      @RequestParam(required = false) @Nullable String query,
      @RequestParam(required = false) @Nullable String project,
      @RequestParam(defaultValue = "10") int limit)
      throws InterruptedException {
    if (limit < 1 || limit > Memories.MOST_RESULTS) {
      throw Failure.invalid(
          "invalid_query", "limit must be from 1 to " + Memories.MOST_RESULTS + ".");
    }
    String words = Fields.required("query", Fields.text("query", query, Memories.LONGEST_QUERY));
    List<String> notices = new ArrayList<>();
    return new MemoryMatches(memories.search(known(project), words, limit, notices::add), notices);
  }

  @DeleteMapping("/memories/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Forget a memory")
  void forgetMemory(@PathVariable String id) {
    memories.forget(id);
  }

  @GetMapping("/knowledge")
  @Operation(summary = "List the knowledge that a project's sessions are told of, or all")
  Page<Knowledge.Entry> listKnowledge(
      @RequestParam(required = false) @Nullable String project,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return notes.list(known(project), Paging.of(cursor, limit));
  }

  @GetMapping("/knowledge/note")
  @Operation(summary = "Show a note of the knowledge, and where it came from")
  Notes.Note getKnowledge(@RequestParam(required = false) @Nullable String name) {
    return notes.show(Fields.required("name", name));
  }

  @GetMapping("/skills")
  @Operation(summary = "List the brain's skills, or those that a project has")
  Page<SkillInstalls.Installed> listSkills(
      @RequestParam(required = false) @Nullable String project,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return skills.list(known(project), Paging.of(cursor, limit));
  }

  @PostMapping("/projects/{project}/skills")
  @Operation(summary = "Install one of the brain's skills for a project")
  SkillInstalls.Installed installSkill(@PathVariable String project, @RequestBody SkillName body)
      throws InterruptedException {
    var _ = known(project);
    return skills.install(Fields.required("name", body.name()), project);
  }

  @DeleteMapping("/projects/{project}/skills/{name}")
  @Operation(summary = "Take a skill from a project")
  SkillInstalls.Installed uninstallSkill(@PathVariable String project, @PathVariable String name)
      throws InterruptedException {
    var _ = known(project);
    return skills.uninstall(name, project);
  }

  private @Nullable String known(@Nullable String project) {
    String name = Fields.text("project", project, LONGEST_NAME);
    if (name != null && projects.find(name).isEmpty()) {
      throw Failure.notFound("project_not_found", "There is no project " + name + ".");
    }
    return name;
  }
}
