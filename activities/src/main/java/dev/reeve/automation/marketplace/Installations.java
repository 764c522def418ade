package dev.reeve.automation.marketplace;

import static dev.reeve.migrations.jooq.Tables.INSTALLATIONS;

import dev.reeve.automation.improve.Guard;
import dev.reeve.automation.improve.Mutations;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.revision.Candidates;
import dev.reeve.resource.revision.Commits.File;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Makes items candidates, and activates those that are proven or have a healthy canary. */
public record Installations(
    Database database,
    Marketplace marketplace,
    Candidates candidates,
    Supplier<Guard> guards,
    Canaries canaries) {

  /** An operator's install, which for a proven item is its activation too. */
  public ItemInstallation install(String item, String project) throws InterruptedException {
    ItemInstallation installation = prepare(item, project, "api");
    return marketplace.get(item).state() == MarketItem.State.PROVEN
        ? activate(installation.id(), null)
        : installation;
  }

  /** Guards the item as a commit on the project's active revision. Safe to repeat. */
  ItemInstallation prepare(String id, String project, String origin) {
    MarketItem item = marketplace.installable(id);
    String incumbent = candidates.active(project);
    Map<String, Optional<File>> files = new HashMap<>();
    candidates.commits().paths(incumbent).stream()
        .filter(path -> MarketItem.belongs(path, item.path()))
        .forEach(path -> files.put(path, Optional.empty()));
    marketplace.files(item).forEach((path, file) -> files.put(path, Optional.of(file)));
    String candidate =
        new Mutations(candidates.commits())
            .commit(incumbent, files, project, "Install " + id + " for " + project)
            .orElseThrow(
                () -> Failure.conflict("already_installed", project + " has " + id + " already."));
    guards.get().check(incumbent, candidate).require();
    database
        .sql()
        .insertInto(INSTALLATIONS)
        .set(INSTALLATIONS.ID, Ids.next("inst"))
        .set(INSTALLATIONS.ITEM, id)
        .set(INSTALLATIONS.PROJECT, project)
        .set(INSTALLATIONS.ORIGIN, origin)
        .set(INSTALLATIONS.INCUMBENT, incumbent)
        .set(INSTALLATIONS.CANDIDATE, candidate)
        .onConflictDoNothing()
        .execute();
    return find(DSL.row(INSTALLATIONS.ITEM, INSTALLATIONS.PROJECT, INSTALLATIONS.INCUMBENT)
            .eq(id, project, incumbent))
        .orElseThrow();
  }

  /** Starts a trial of the candidate, unless one is under way. */
  public ItemInstallation canary(String id, @Nullable String benchmark, @Nullable String scenario)
      throws InterruptedException {
    ItemInstallation installation = get(id);
    var _ = marketplace.installable(installation.item());
    database
        .sql()
        .update(INSTALLATIONS)
        .set(INSTALLATIONS.CANARY, canaries.start(installation, benchmark, scenario))
        .where(INSTALLATIONS.ID.eq(id))
        .execute();
    return get(id);
  }

  /** The canary is by default its latest. Safe to repeat. */
  public ItemInstallation activate(String id, @Nullable String canary) throws InterruptedException {
    ItemInstallation installation = get(id);
    if (installation.activatedAt() != null) {
      return installation;
    }
    String evidence = canary == null ? installation.canary() : canary;
    boolean proven =
        marketplace.installable(installation.item()).state() == MarketItem.State.PROVEN;
    if (evidence == null && !proven) {
      throw Failure.conflict(
          "canary_required",
          "Only a healthy canary activates it: `reeve marketplace canary " + id + "`.");
    }
    if (evidence != null && (canary != null || !proven)) {
      canaries.requireHealthy(installation, evidence);
    }
    var _ =
        candidates.activate(
            installation.project(), installation.incumbent(), installation.candidate());
    database
        .sql()
        .update(INSTALLATIONS)
        .set(INSTALLATIONS.ACTIVATED_AT, Instant.now())
        .where(INSTALLATIONS.ID.eq(id))
        .execute();
    return get(id);
  }

  public ItemInstallation get(String id) {
    return find(INSTALLATIONS.ID.eq(id))
        .orElseThrow(() ->
            Failure.notFound("installation_not_found", "There is no installation " + id + "."));
  }

  /** Newest first. */
  public Page<ItemInstallation> list(@Nullable String project, Paging paging) {
    return paging.fetch(
        database
            .sql()
            .selectFrom(INSTALLATIONS)
            .where(project == null ? DSL.noCondition() : INSTALLATIONS.PROJECT.eq(project)),
        INSTALLATIONS.POSITION,
        ItemInstallation::of);
  }

  private Optional<ItemInstallation> find(Condition which) {
    return database.sql().fetchOptional(INSTALLATIONS, which).map(ItemInstallation::of);
  }
}
