package dev.reeve.api;

import dev.reeve.assembly.BrainFeature;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.revision.Revisions;
import dev.reeve.resource.revision.Sync;
import dev.reeve.resource.revision.Writes;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Brain")
final class BrainRoutes {
  /** Both are optional. {@code expected} is the active revision that the caller saw. */
  record RevisionChoice(@Nullable String revision, @Nullable String expected) {}

  private final BrainFeature brain;

  BrainRoutes(Reeve reeve) {
    brain = reeve.brain();
  }

  @GetMapping("/brain")
  @Operation(summary = "Show the brain's head, and how its last sync went")
  Sync.Status getBrain() {
    return brain.sync().status();
  }

  @PostMapping("/brain/sync")
  @Operation(summary = "Sync the brain now")
  Sync.Status syncBrain() throws InterruptedException {
    return brain.sync().now();
  }

  @GetMapping("/brain/revisions")
  @Operation(summary = "List the brain's revisions, newest first")
  Page<Revisions.Revision> listRevisions(
      @RequestParam(required = false) @Nullable String cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return brain.revisions().history(cursor, Paging.of(null, limit).limit());
  }

  @GetMapping("/brain/diff")
  @Operation(summary = "Show what changed between two revisions")
  Revisions.Diff diffRevisions(
      @RequestParam(required = false) @Nullable String from,
      @RequestParam(required = false) @Nullable String to) {
    return brain.revisions().diff(from, to);
  }

  @GetMapping("/brain/writes")
  @Operation(summary = "List the synced writes to the push surface, newest first")
  Page<Writes.Write> listBrainWrites(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return brain.writes().list(Paging.of(cursor, limit));
  }

  @PostMapping("/projects/{name}/pin")
  @Operation(summary = "Hold a project at a revision of the brain")
  Project pinProject(@PathVariable String name, @RequestBody RevisionChoice body) {
    return brain.revisions().pin(name, body.revision(), body.expected());
  }

  @DeleteMapping("/projects/{name}/pin")
  @Operation(summary = "Let a project follow the brain's head")
  Project unpinProject(
      @PathVariable String name, @RequestParam(required = false) @Nullable String expected) {
    return brain.revisions().follow(name, expected);
  }

  @PostMapping("/projects/{name}/rollback")
  @Operation(summary = "Pin a project to an earlier revision")
  Project rollBackProject(@PathVariable String name, @RequestBody RevisionChoice body) {
    return brain.revisions().rollback(name, body.revision(), body.expected());
  }
}
