package dev.reeve.automation.marketplace;

import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.revision.Candidates;
import dev.reeve.resource.revision.Commits.File;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Publishing, finding, and the states of items. */
public record Marketplace(Shelf shelf, Candidates candidates) {
  public static final int LONGEST_DESCRIPTION = 400;
  private static final int MOST_FILES = 100;
  private static final int MOST_CHARACTERS = 1 << 20;

  record Draft(MarketItem item, SortedMap<String, File> files) {}

  /** Takes the files from the project's active revision. The same files are the same item. */
  public MarketItem publish(String path, String description, @Nullable String project)
      throws InterruptedException {
    return shelve(draft(candidates.active(project), path, description));
  }

  Draft draft(String revision, String typed, String description) {
    String path = typed.replaceFirst("(/SKILL\\.md|/)$", "");
    SortedMap<String, File> files =
        candidates.commits().read(revision, file -> MarketItem.belongs(file, path));
    if (files.isEmpty()) {
      throw Failure.notFound(
          "path_not_found",
          "The brain has committed nothing at that path. Commit its files with git first.");
    }
    checkSize(files);
    return new Draft(MarketItem.of(path, description.strip(), files), files);
  }

  MarketItem shelve(Draft draft) throws InterruptedException {
    MarketItem item = draft.item();
    return shelf.exclusively(() -> {
      Optional<MarketItem> known = shelf.find(item.id());
      if (known.isEmpty()) {
        shelf.put(item, draft.files(), "Publish " + item.id());
      }
      return known.orElse(item);
    });
  }

  /** Those that hold every word, proven ones first. Quarantined ones only when asked for. */
  public Page<MarketItem> search(String query, MarketItem.@Nullable State state, Paging paging) {
    List<String> words = List.of(query.toLowerCase(Locale.ROOT).split("\\s+", -1));
    return paging.slice(
        shelf.items().stream()
            .filter(it ->
                state == null ? it.state() != MarketItem.State.QUARANTINED : it.state() == state)
            .filter(item -> {
              String text = String.join(" ", item.id(), item.path(), item.description());
              return words.stream().allMatch(text.toLowerCase(Locale.ROOT)::contains);
            })
            .sorted(Comparator.comparing(item -> item.state() != MarketItem.State.PROVEN))
            .toList());
  }

  public MarketItem get(String id) {
    return shelf
        .find(id)
        .orElseThrow(() -> Failure.notFound("item_not_found", "There is no item " + id + "."));
  }

  /** By their paths in a brain. */
  public SortedMap<String, File> files(MarketItem item) {
    SortedMap<String, File> files = shelf.files(item);
    checkSize(files);
    return files;
  }

  /** By compare-and-set, if the caller says what it saw. */
  public MarketItem move(String id, MarketItem.State next, MarketItem.@Nullable State expected)
      throws InterruptedException {
    return shelf.exclusively(() -> {
      MarketItem item = get(id);
      String now = id + " is " + Words.of(item.state());
      if (expected != null && expected != item.state()) {
        throw Failure.conflict("state_conflict", now + " by now.");
      }
      if (!item.state().mayBecome(next)) {
        throw Failure.conflict(
            "invalid_transition", now + ", and cannot become " + Words.of(next) + ".");
      }
      shelf.put(item.in(next), Map.of(), "Mark " + id + " as " + Words.of(next));
      return item.in(next);
    });
  }

  MarketItem installable(String id) {
    MarketItem item = get(id);
    if (item.state() == MarketItem.State.QUARANTINED) {
      throw Failure.conflict("item_quarantined", id + " is quarantined.");
    }
    return item;
  }

  private static void checkSize(Map<String, File> files) {
    if (files.size() > MOST_FILES
        || files.values().stream().mapToLong(it -> it.text().length()).sum() > MOST_CHARACTERS) {
      throw Failure.tooLarge("item_too_large", "An item has at most 100 files, and 1 MiB of text.");
    }
  }
}
