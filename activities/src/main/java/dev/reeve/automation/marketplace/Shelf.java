package dev.reeve.automation.marketplace;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import dev.reeve.base.json.Json;
import dev.reeve.base.lease.Leases;
import dev.reeve.resource.revision.Commits;
import dev.reeve.resource.revision.Commits.File;
import dev.reeve.resource.revision.Repository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * The marketplace's git repository. Others may have written it, so it is read from its last commit,
 * and never through its checkout.
 */
public record Shelf(Path program, Path directory, Leases leases) {
  private static final Logger log = LoggerFactory.getLogger(Shelf.class);
  private static final String CARD = "/item.json";

  List<MarketItem> items() {
    return cards(path -> path.matches("items/[^/]+/item\\.json"));
  }

  Optional<MarketItem> find(String id) {
    return cards((folder(id) + CARD)::equals).stream().findFirst();
  }

  /**
   * By their paths in a brain.
   *
   * @throws Failure {@code item_altered} unless they are what the id stands for
   */
  SortedMap<String, File> files(MarketItem item) {
    String prefix = folder(item.id()) + "/files/";
    SortedMap<String, File> files = new TreeMap<>();
    read(path -> path.startsWith(prefix))
        .forEach((path, file) -> files.put(path.substring(prefix.length()), file));
    if (!files.keySet().stream().allMatch(path -> MarketItem.belongs(path, item.path()))
        || !MarketItem.of(item.path(), item.description(), files).in(item.state()).equals(item)) {
      throw Failure.conflict("item_altered", item.id() + " is not what was published.");
    }
    return files;
  }

  /** One writer at a time, among all processes. */
  <T> T exclusively(Supplier<T> work) throws InterruptedException {
    try (var _ = leases.acquire("marketplace")) {
      return work.get();
    }
  }

  void put(MarketItem item, Map<String, File> files, String message) {
    String folder = folder(item.id());
    Map<String, Optional<File>> all = new HashMap<>();
    files.forEach((path, file) -> all.put(folder + "/files/" + path, Optional.of(file)));
    String card = Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(item) + "\n";
    all.put(folder + CARD, Optional.of(new File(card, false)));
    try {
      Files.createDirectories(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var git = new Git(program, directory);
    git.createIfMissing("Start the marketplace");
    var repository = new Repository(program, directory);
    if (repository.head().isEmpty()) {
      git.run("commit", "--quiet", "--allow-empty", "--message", "Start the marketplace");
    }
    String head = repository.head().orElseThrow();
    new Commits(repository)
        .write(head, all, message)
        .ifPresent(commit -> {
          // The files first, or after a crash the user's next commit would undo this one.
          git.run("checkout", "--quiet", commit, "--", ":(literal)" + folder);
          git.run("update-ref", "HEAD", commit, head);
        });
  }

  /** A card that does not parse hides only its own item. */
  private List<MarketItem> cards(Predicate<String> chosen) {
    return read(chosen).entrySet().stream()
        .flatMap(card -> parse(card.getKey(), card.getValue().text()).stream())
        .toList();
  }

  private static Optional<MarketItem> parse(String path, String text) {
    try {
      MarketItem item = Json.read(text, MarketItem.class);
      // A missing field is not written out again.
      if (Json.MAPPER.valueToTree(item).size() == MarketItem.class.getRecordComponents().length
          && MarketItem.ID.matcher(item.id()).matches()
          && path.equals(folder(item.id()) + CARD)) {
        return Optional.of(item);
      }
      log.warn("The marketplace's {} is incomplete, or not in its item's folder", Json.write(path));
    } catch (JacksonException e) {
      log.warn("The marketplace's {} is unreadable: {}", Json.write(path), e.getOriginalMessage());
    }
    return Optional.empty();
  }

  private Map<String, File> read(Predicate<String> chosen) {
    var repository = new Repository(program, directory);
    return repository
        .head()
        .<Map<String, File>>map(head -> new Commits(repository).read(head, chosen))
        .orElse(Map.of());
  }

  private static String folder(String id) {
    return "items/" + id;
  }
}
