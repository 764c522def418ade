package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.ProjectHosts;
import dev.reeve.resource.project.Projects;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Projects")
final class ProjectRoutes {
  record NewProject(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String path,
      @Nullable String name) {}

  private static final int LONGEST_PATH = 1_024;

  private final Projects projects;
  private final ProjectHosts hosts;

  ProjectRoutes(Reeve reeve) {
    projects = reeve.projects();
    hosts = reeve.cluster().projects();
  }

  @PostMapping("/projects")
  @Operation(summary = "Register a directory, or find it if it is known")
  Project registerProject(@RequestBody NewProject body) throws InterruptedException {
    return hosts.register(
        Fields.required("path", Fields.text("path", body.path(), LONGEST_PATH)), body.name());
  }

  @GetMapping("/projects")
  @Operation(summary = "List projects, newest first")
  Page<Project> listProjects(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return projects.list(Paging.of(cursor, limit));
  }

  @GetMapping("/projects/{name}")
  @Operation(summary = "Show a project")
  Project getProject(@PathVariable String name) {
    return projects.get(name);
  }
}
