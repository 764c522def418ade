package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.automation.marketplace.Installations;
import dev.reeve.automation.marketplace.ItemInstallation;
import dev.reeve.automation.marketplace.MarketItem;
import dev.reeve.automation.marketplace.Marketplace;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.resource.revision.Commits;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1 + "/marketplace")
@Tag(name = "Marketplace")
final class MarketplaceRoutes {
  record NewItem(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String path,
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String description,
      @Nullable String project) {}

  record ItemState(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) MarketItem.@Nullable State state,
      MarketItem.@Nullable State expected) {}

  record NewInstallation(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String item,
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String project) {}

  record NewCanary(@Nullable String benchmark, @Nullable String scenario) {}

  record CanaryEvidence(@Nullable String canary) {}

  private final Installations installations;
  private final Marketplace marketplace;

  MarketplaceRoutes(Reeve reeve) {
    installations = reeve.improvement().installations();
    marketplace = installations.marketplace();
  }

  @PostMapping("/items")
  @Operation(summary = "Publish a skill, role, runner, scenario or note of the brain")
  MarketItem publishItem(@RequestBody NewItem body) throws InterruptedException {
    return marketplace.publish(
        required("path", body.path()),
        required("description", body.description()),
        text("project", body.project()));
  }

  @GetMapping("/items")
  @Operation(summary = "Search the marketplace")
  Page<MarketItem> searchItems(
      @RequestParam(required = false) @Nullable String query,
      @RequestParam(required = false) MarketItem.@Nullable State state,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return marketplace.search(
        Objects.toString(text("query", query), ""), state, Paging.of(cursor, limit));
  }

  @GetMapping("/items/{id}")
  @Operation(summary = "Show an item")
  MarketItem getItem(@PathVariable String id) {
    return marketplace.get(id);
  }

  @GetMapping("/items/{id}/files")
  @Operation(summary = "Read an item's files, by their paths in a brain")
  Map<String, Commits.File> getItemFiles(@PathVariable String id) {
    return marketplace.files(marketplace.get(id));
  }

  @PostMapping("/items/{id}/state")
  @Operation(summary = "Change an item's state")
  MarketItem moveItem(@PathVariable String id, @RequestBody ItemState body)
      throws InterruptedException {
    return marketplace.move(id, Fields.required("state", body.state()), body.expected());
  }

  @PostMapping("/installations")
  @Operation(summary = "Install an item for a project. Only a proven one is active at once")
  ItemInstallation installItem(@RequestBody NewInstallation body) throws InterruptedException {
    return installations.install(
        required("item", body.item()), required("project", body.project()));
  }

  @GetMapping("/installations")
  @Operation(summary = "List the installations, newest first")
  Page<ItemInstallation> listInstallations(
      @RequestParam(required = false) @Nullable String project,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return installations.list(text("project", project), Paging.of(cursor, limit));
  }

  @GetMapping("/installations/{id}")
  @Operation(summary = "Show an installation")
  ItemInstallation getInstallation(@PathVariable String id) {
    return installations.get(id);
  }

  @PostMapping("/installations/{id}/canary")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Start a trial of an installation against the active revision")
  ItemInstallation startCanary(@PathVariable String id, @RequestBody NewCanary body)
      throws InterruptedException {
    return installations.canary(
        id, text("benchmark", body.benchmark()), text("scenario", body.scenario()));
  }

  @PostMapping("/installations/{id}/activate")
  @Operation(summary = "Activate an installation on the evidence of its own healthy canary")
  ItemInstallation activateInstallation(@PathVariable String id, @RequestBody CanaryEvidence body)
      throws InterruptedException {
    return installations.activate(id, text("canary", body.canary()));
  }

  private static String required(String name, @Nullable String value) {
    return Fields.required(name, text(name, value));
  }

  private static @Nullable String text(String name, @Nullable String value) {
    return Fields.text(name, value, Marketplace.LONGEST_DESCRIPTION);
  }
}
