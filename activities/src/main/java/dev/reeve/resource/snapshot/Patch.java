package dev.reeve.resource.snapshot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import dev.reeve.record.journal.FileChange;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.Edit;
import org.eclipse.jgit.diff.EditList;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.util.io.BinaryHunkOutputStream;
import org.jspecify.annotations.Nullable;

/** Changes in the format of {@code git diff}. */
public final class Patch {
  /** A changed file, and how many lines it gained and lost. */
  public record Stat(String path, FileChange.Kind kind, int added, int removed, boolean binary) {}

  private record Lines(RawText before, RawText after, EditList edits) {}

  private static final int LARGEST_TEXT = 8 << 20;

  private final ContentStore store;
  private final List<Change> changes;

  Patch(ContentStore store, List<Change> changes) {
    this.store = store;
    this.changes = changes;
  }

  public List<Stat> stats() throws IOException {
    List<Stat> stats = new ArrayList<>();
    for (Change change : changes) {
      Lines lines = compare(change.before(), change.after());
      List<Edit> edits = lines == null ? List.of() : lines.edits();
      FileChange file = change.summary();
      stats.add(
          new Stat(
              file.path(),
              file.kind(),
              edits.stream().mapToInt(Edit::getLengthB).sum(),
              edits.stream().mapToInt(Edit::getLengthA).sum(),
              lines == null));
    }
    return stats;
  }

  /** Without {@code binaries}, a binary file is only named, and git cannot apply its change. */
  public void write(OutputStream out, boolean binaries) throws IOException {
    for (Change change : changes) {
      Entry before = change.before();
      Entry after = change.after();
      if (before.kind() == after.kind()) {
        write(change.path(), before, after, out, binaries);
        continue;
      }
      if (before.hasContent()) {
        write(change.path(), before, Entry.ABSENT, out, binaries);
      }
      if (after.hasContent()) {
        write(change.path(), Entry.ABSENT, after, out, binaries);
      }
    }
  }

  private void write(String path, Entry before, Entry after, OutputStream out, boolean binaries)
      throws IOException {
    boolean sameContent = before.content().equals(after.content());
    if (sameContent && mode(before).equals(mode(after))) {
      return;
    }
    String from = quoted("a/" + path);
    String to = quoted("b/" + path);
    print(out, "diff --git " + from + " " + to);
    if (!before.hasContent()) {
      print(out, "new file mode " + mode(after));
      from = "/dev/null";
    } else if (!after.hasContent()) {
      print(out, "deleted file mode " + mode(before));
      to = "/dev/null";
    } else if (!mode(before).equals(mode(after))) {
      print(out, "old mode " + mode(before) + "\nnew mode " + mode(after));
    }
    if (sameContent) {
      return;
    }
    String keptMode =
        before.kind() == after.kind() && mode(before).equals(mode(after)) ? " " + mode(after) : "";
    print(out, "index " + blobId(before) + ".." + blobId(after) + keptMode);
    Lines lines = compare(before, after);
    if (lines == null && binaries) {
      writeBinary(after, out);
    } else if (lines == null) {
      print(out, "Binary files " + from + " and " + to + " differ");
    } else if (!lines.edits().isEmpty()) {
      print(out, "--- " + from + "\n+++ " + to);
      try (var formatter = new DiffFormatter(out)) {
        formatter.format(lines.edits(), lines.before(), lines.after());
      }
    }
  }

  private void writeBinary(Entry after, OutputStream out) throws IOException {
    print(out, "GIT binary patch\nliteral " + after.size());
    try (InputStream in = open(after);
        var deflated = new DeflaterOutputStream(new BinaryHunkOutputStream(new Unclosed(out)))) {
      in.transferTo(deflated);
    }
    print(out, "");
  }

  /** Null unless both are text. */
  private @Nullable Lines compare(Entry before, Entry after) throws IOException {
    RawText from = text(before);
    RawText to = text(after);
    if (from == null || to == null) {
      return null;
    }
    var algorithm = new HistogramDiff();
    // The fallback takes quadratic time, only to make some diffs shorter.
    algorithm.setFallbackAlgorithm(null);
    return new Lines(from, to, algorithm.diff(RawTextComparator.DEFAULT, from, to));
  }

  private @Nullable RawText text(Entry entry) throws IOException {
    if (entry.size() > LARGEST_TEXT) {
      return null;
    }
    try (InputStream in = open(entry)) {
      byte[] bytes = in.readAllBytes();
      return Bytes.contains(bytes, (byte) 0) ? null : new RawText(bytes);
    }
  }

  private InputStream open(Entry entry) throws IOException {
    return entry.kind() == Entry.Kind.FILE
        ? Files.newInputStream(store.path(entry.content()))
        : new ByteArrayInputStream(entry.content().getBytes(ISO_8859_1));
  }

  private String blobId(Entry entry) throws IOException {
    if (!entry.hasContent()) {
      return "0".repeat(Constants.OBJECT_ID_STRING_LENGTH);
    }
    MessageDigest digest = Constants.newMessageDigest();
    long size = entry.kind() == Entry.Kind.FILE ? entry.size() : entry.content().length();
    digest.update(("blob " + size + "\0").getBytes(ISO_8859_1));
    try (InputStream in = open(entry)) {
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static String mode(Entry entry) {
    if (entry.kind() == Entry.Kind.LINK) {
      return "120000";
    }
    return (entry.mode() & 0100) == 0 ? "100644" : "100755";
  }

  private static String quoted(String path) {
    var escaped = new StringBuilder();
    for (int i = 0; i < path.length(); i++) {
      char next = path.charAt(i);
      boolean plain = next >= ' ' && next <= '~' && next != '"' && next != '\\';
      escaped.append(plain ? String.valueOf(next) : "\\%03o".formatted((int) next));
    }
    return escaped.length() == path.length() && !path.contains(" ") ? path : "\"" + escaped + "\"";
  }

  private static void print(OutputStream out, String line) throws IOException {
    out.write((line + "\n").getBytes(ISO_8859_1));
  }

  private static final class Unclosed extends BufferedOutputStream {
    Unclosed(OutputStream out) {
      super(out);
    }

    @Override
    public void close() throws IOException {
      flush();
    }
  }
}
