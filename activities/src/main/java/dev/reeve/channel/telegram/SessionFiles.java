package dev.reeve.channel.telegram;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.pengrad.telegrambot.model.Message;
import com.pengrad.telegrambot.model.PhotoSize;
import dev.reeve.base.failure.Failure;
import dev.reeve.channel.telegram.markup.Styled;
import dev.reeve.control.cluster.Visits;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Workstyle;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.resource.snapshot.Handle;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that pass between a chat and its session's artifacts directory. */
final class SessionFiles {
  private static final int LARGEST_UPLOAD = 50_000_000;
  private static final int MOST_PER_TURN = 10;
  private static final int MOST_ENTRIES = 10_000;
  private static final int MOST_ATTEMPTS = 2;
  private static final int DEEPEST = 4;
  private static final String RECEIVED = "received-";

  /**
   * What came from the chat, the long tool outputs that Reeve keeps there, and hidden names at any
   * depth.
   */
  private static final Pattern NOT_FOR_SENDING =
      Pattern.compile("(?s)" + RECEIVED + ".*|output-.*\\.txt|(.*/)?\\..*");

  private record Enclosure(String fileId, String name) {}

  private record Found(String path, Instant changed) {}

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Saving(SessionId session, String name, byte[] content) {}

  private record Since(SessionId session, Instant time) {}

  private record Listing(String directory, List<Found> files) {}

  private record Reading(SessionId session, String path) {}

  private final BotApi api;
  private final Speaker speaker;
  private final Workplaces workplaces;
  private final Visits.Visit<Saving, String> saving;
  private final Visits.Visit<Since, Listing> listing;
  private final Visits.Visit<Reading, byte[]> reading;

  SessionFiles(BotApi api, Speaker speaker, Workplaces workplaces, Visits visits) {
    this.api = api;
    this.speaker = speaker;
    this.workplaces = workplaces;
    saving =
        visits.define(
            "save file",
            Visits.Access.WRITE,
            Saving.class,
            String.class,
            Saving::session,
            this::save);
    listing =
        visits.define(
            "list files",
            Visits.Access.READ,
            Since.class,
            Listing.class,
            Since::session,
            this::list);
    reading =
        visits.define(
            "read file",
            Visits.Access.READ,
            Reading.class,
            byte[].class,
            Reading::session,
            SessionFiles::read);
  }

  /** Saves the message's file, if it has one, where the agent can read it. */
  Optional<Path> receive(Message message, String session) throws BotFailure, InterruptedException {
    Enclosure enclosure = enclosure(message);
    if (enclosure == null) {
      return Optional.empty();
    }
    byte[] content = api.download(enclosure.fileId());
    String name = RECEIVED + message.messageId() + "-" + safe(enclosure.name());
    return Optional.of(Path.of(saving.pay(new Saving(new SessionId(session), name, content))));
  }

  private String save(Saving file) {
    try {
      Path directory = Files.createDirectories(directory(file.session()));
      // The agent can leave a link at the name. A move replaces one, where a write would follow it.
      Path staged = Files.write(directory.resolveSibling("receiving"), file.content());
      return Files.move(staged, directory.resolve(file.name()), StandardCopyOption.ATOMIC_MOVE)
          .toString();
    } catch (IOException e) {
      throw Failure.unavailable("file_not_saved", "The file could not be saved: " + e.getMessage());
    }
  }

  /** Queues the files that are new or changed since the chat was last sent any. */
  void queueNew(TelegramChatsRecord chat, Sequel sequel) throws InterruptedException {
    Instant since = requireNonNullElse(chat.getFilesSentUntil(), Instant.EPOCH);
    String session = chat.getSessionId();
    Place place = Place.of(chat);
    Listing listed;
    try {
      listed = listing.pay(new Since(new SessionId(session), since));
    } catch (Failure e) {
      sequel.say(place, "The session's files could not be listed: " + e.getMessage());
      return;
    }
    List<Found> found = listed.files();
    found.stream()
        .limit(MOST_PER_TURN)
        .forEach(file -> sequel.send(new Letter.Upload(place, session, file.path())));
    if (found.size() > MOST_PER_TURN) {
      sequel.say(
          place,
          "%d more files are in %s.".formatted(found.size() - MOST_PER_TURN, listed.directory()));
    }
    found.stream()
        .map(Found::changed)
        .max(Comparator.naturalOrder())
        .ifPresent(latest ->
            sequel.change(transaction -> Chats.setFilesSent(transaction, session, latest)));
  }

  void upload(Letter.Upload letter, int attempts, Sequel sequel)
      throws BotFailure, InterruptedException {
    Path path = Path.of(letter.path());
    String why;
    try {
      byte[] content = reading.pay(new Reading(new SessionId(letter.session()), letter.path()));
      if (content.length > 0 && content.length <= LARGEST_UPLOAD) {
        speaker.attach(letter.place(), safe(String.valueOf(path.getFileName())), content);
        return;
      }
      why = content.length == 0 ? "It is empty" : "It is larger than the 50 MB that a bot may send";
    } catch (Failure _) {
      why = "It can no longer be read";
    } catch (BotFailure failure) {
      // One that keeps timing out must not hold up the chat's cards for good.
      if (failure.kind() == BotFailure.Kind.LATER
          || (!failure.isFinal() && attempts < MOST_ATTEMPTS)) {
        throw failure;
      }
      why = failure.getMessage();
    }
    sequel.say(
        letter.place(), Styled.plain(path + " was not sent. " + why + "."), letter.session());
  }

  private Listing list(Since asked) {
    Path directory = directory(asked.session());
    try {
      return new Listing(
          directory.toString(),
          Files.isDirectory(directory)
              ? changedSince(directory.toRealPath(), asked.time())
              : List.of());
    } catch (IOException | UncheckedIOException e) {
      throw Failure.unavailable("files_unreadable", String.valueOf(e.getMessage()));
    }
  }

  private static byte[] read(Reading asked) {
    try (Handle file = Handle.at(Path.of(asked.path()));
        InputStream in = file.read()) {
      return in.readNBytes(LARGEST_UPLOAD + 1);
    } catch (IOException e) {
      throw Failure.unavailable("files_unreadable", String.valueOf(e.getMessage()));
    }
  }

  /** By the time of the last change to a file's status, which a move or a copy cannot set back. */
  private static List<Found> changedSince(Path directory, Instant since) throws IOException {
    List<Found> found = new ArrayList<>();
    try (Stream<Path> walk = Files.walk(directory, DEEPEST)) {
      for (Path path : walk.limit(MOST_ENTRIES).sorted().toList()) {
        if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
            && !NOT_FOR_SENDING.matcher(directory.relativize(path).toString()).matches()) {
          var time = (FileTime) Files.getAttribute(path, "unix:ctime", LinkOption.NOFOLLOW_LINKS);
          Instant changed = time.toInstant().truncatedTo(ChronoUnit.MICROS);
          if (changed.isAfter(since)) {
            found.add(new Found(path.toString(), changed));
          }
        }
      }
    }
    return found;
  }

  private Path directory(SessionId session) {
    return workplaces.of(session, Workstyle.SCRATCH).artifacts();
  }

  /** The end of a long name has its extension. */
  private static String safe(String name) {
    String plain = name.replaceAll("[^\\p{L}\\p{N}._-]|[^\\x{0}-\\x{FFFF}]", "_");
    return plain.substring(Math.max(0, plain.length() - 70));
  }

  private static @Nullable Enclosure enclosure(Message message) {
    if (message.document() != null) {
      return new Enclosure(
          message.document().fileId(), requireNonNullElse(message.document().fileName(), "file"));
    }
    if (message.photo() != null) {
      return Arrays.stream(message.photo())
          .max(Comparator.comparing(PhotoSize::width))
          .map(largest -> new Enclosure(largest.fileId(), "photo.jpg"))
          .orElse(null);
    }
    if (message.voice() != null) {
      return new Enclosure(message.voice().fileId(), "voice.ogg");
    }
    if (message.audio() != null) {
      return new Enclosure(
          requireNonNull(message.audio().fileId()),
          requireNonNullElse(message.audio().fileName(), "audio"));
    }
    return message.video() == null
        ? null
        : new Enclosure(
            message.video().fileId(), requireNonNullElse(message.video().fileName(), "video.mp4"));
  }
}
