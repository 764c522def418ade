package dev.reeve.resource.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.host.CopiedObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Takes a session's folder, with the snapshots of its turns, to the blob store and back. */
public record Parcels(Snapshots snapshots) {
  static final long MOST_BYTES = 2L << 30;

  /** What another host can do without, or makes for itself. */
  private static final Set<String> LEFT_OUT =
      Set.of("tmp", "cache", "origin.git", "workspace.draft");

  /**
   * All that a copy holds. Nothing in it refers to a machine.
   *
   * @param directories the snapshot of each
   * @param documents Reeve's own JSON files beside them
   */
  record Parcel(
      Map<String, String> directories, Map<String, String> documents, Timeline timeline) {}

  /**
   * Copies the folder, which is named by its real path.
   *
   * @param record makes the parcel the folder's, once all its content is stored
   */
  public boolean pack(Path folder, CopiedObjects copy, Predicate<String> record)
      throws InterruptedException {
    return snapshots.locked(
        snapshots.timeline(copy.folder()),
        folder.resolve("workspace"),
        timeline -> {
          Parcel parcel = take(folder, timeline);
          var content = new Reach(snapshots.store);
          for (String id : parcel.directories().values()) {
            content.add(id);
          }
          for (Span span : timeline.spans) {
            content.add(span.before());
            content.add(span.after());
          }
          if (content.bytes() > MOST_BYTES) {
            throw Failure.tooLarge(
                "workspace_too_large",
                "With its snapshots, it holds more than %d GiB.".formatted(MOST_BYTES >> 30));
          }
          copy.add(content.objects(), snapshots.store::path);
          boolean recorded = record.test(Json.write(parcel));
          if (recorded) {
            copy.keepOnly(content.objects());
          }
          return recorded;
        });
  }

  /**
   * Fills an empty directory, and makes the parcel's snapshots the session's.
   *
   * @param news for the agent, at its next step
   */
  public void unpack(String text, CopiedObjects copy, Path directory, Optional<String> news)
      throws InterruptedException {
    Parcel parcel = Json.read(text, Parcel.class);
    Path file = snapshots.timeline(copy.folder());
    var _ =
        snapshots.locked(
            file,
            null,
            _ -> {
              try (ContentStore.Batch batch = snapshots.store.batch()) {
                batch.receive(copy);
                batch.commit();
              }
              for (Map.Entry<String, String> next : parcel.directories().entrySet()) {
                Path target = Files.createDirectory(directory.resolve(next.getKey()));
                Copy.write(snapshots, snapshots.load(next.getValue()), target, true);
              }
              for (Map.Entry<String, String> next : parcel.documents().entrySet()) {
                DurableFiles.sync(
                    Files.writeString(directory.resolve(next.getKey()), next.getValue()));
              }
              news.ifPresent(parcel.timeline().news::add);
              DurableFiles.write(file, parcel.timeline());
              return parcel;
            });
  }

  /** The parcel of a folder that has never been written. */
  public static String empty() {
    return Json.write(new Parcel(Map.of(), Map.of(), new Timeline()));
  }

  public static <T> Optional<T> document(String parcel, String name, Class<T> type) {
    return Optional.ofNullable(Json.read(parcel, Parcel.class).documents().get(name))
        .map(text -> Json.read(text, type));
  }

  private Parcel take(Path folder, Timeline timeline) throws IOException, InterruptedException {
    var parcel = new Parcel(new TreeMap<>(), new TreeMap<>(), timeline);
    for (Path child : Files.exists(folder) ? MoreFiles.listFiles(folder) : List.<Path>of()) {
      String name = String.valueOf(child.getFileName());
      if (Files.isDirectory(child, NOFOLLOW_LINKS) && !LEFT_OUT.contains(name)) {
        parcel.directories().put(name, snapshots.take(child, List.of()).id);
      } else if (name.endsWith(".json")) {
        parcel.documents().put(name, Files.readString(child));
      }
    }
    return parcel;
  }
}
