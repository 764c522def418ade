package dev.reeve.automation.upkeep;

import com.google.common.io.MoreFiles;
import dev.reeve.base.db.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * This host's copies of the brain's revisions and runners. One that is missing is made again, but a
 * jail must not lose it, and an open turn needs the runners that it began with.
 */
record BrainCopies(Database database, Path copies, Path sessions) {
  private static final String REVISIONS_IN_USE =
      """
      select pinned from projects
      union select revision from runs where ended_at is null
      union select (regexp_matches(plan, '[0-9a-f]{40,64}', 'g'))[1] from comparisons
        where ended_at is null
      union select substring(data from '"revision":"(\\w+)') from sessions
        join events on events.owner = 'session/' || sessions.id and events.turn = sessions.turn
        where type = 'turn.started' and (status <> 'idle' or updated_at > ?::timestamptz)\
      """;
  private static final String SESSIONS_IN_USE =
      "select id from sessions where status <> 'idle' or updated_at > ?::timestamptz";

  List<Path> unusedSince(Instant since) throws IOException {
    List<Path> old = new ArrayList<>(list(copies));
    old.removeIf(copy -> copy.toFile().lastModified() > since.toEpochMilli());
    if (!old.isEmpty()) {
      Set<String> used = new HashSet<>(values(REVISIONS_IN_USE, since));
      for (String session : values(SESSIONS_IN_USE, since)) {
        for (Path link : list(sessions.resolve(session).resolve("runner"))) {
          if (Files.isSymbolicLink(link)) {
            used.add(String.valueOf(Files.readSymbolicLink(link).getFileName()));
          }
        }
      }
      old.removeIf(copy -> used.contains(String.valueOf(copy.getFileName())));
    }
    return old;
  }

  private List<String> values(String query, Instant since) {
    return database.sql().fetch(query, since.toString()).getValues(0, String.class);
  }

  private static List<Path> list(Path directory) throws IOException {
    return Files.isDirectory(directory) ? MoreFiles.listFiles(directory) : List.of();
  }
}
