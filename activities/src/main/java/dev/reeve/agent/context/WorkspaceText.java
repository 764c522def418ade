package dev.reeve.agent.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;

/** Reads a workspace on the host. A link counts only if it stays within the workspace. */
record WorkspaceText(Path workspace) {
  /** The start of a file, without a byte order mark or carriage returns. */
  record Start(String text, boolean isWhole) {}

  private interface Reading<T> {
    T from(SecureDirectoryStream<Path> directory, Path name) throws IOException;
  }

  boolean hasFile(String path) {
    return Files.isRegularFile(workspace.resolve(path));
  }

  Start read(String path, int mostBytes) throws IOException {
    return open(
        path,
        (directory, name) -> {
          var options = Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);
          try (InputStream in = Channels.newInputStream(directory.newByteChannel(name, options))) {
            String text = new String(in.readNBytes(mostBytes), UTF_8);
            if (text.indexOf('\0') >= 0) {
              throw new IOException("it is not UTF-8 text.");
            }
            return new Start(text.replace("\uFEFF", "").replace("\r\n", "\n"), in.read() < 0);
          }
        });
  }

  /** The names in a directory, in order. */
  List<String> list(String path, int most) throws IOException {
    return open(
        path,
        (directory, name) -> {
          try (var entries = directory.newDirectoryStream(name, LinkOption.NOFOLLOW_LINKS)) {
            return Streams.stream(entries)
                .limit(most)
                .map(entry -> String.valueOf(entry.getFileName()))
                .sorted()
                .toList();
          } catch (DirectoryIteratorException e) {
            throw new IOException(e);
          }
        });
  }

  private <T> T open(String path, Reading<T> reading) throws IOException {
    Path root = workspace.toRealPath();
    Path target = workspace.resolve(path).toRealPath();
    if (!target.startsWith(root)) {
      throw new IOException("it links to a file outside the workspace.");
    }
    Path relative = root.relativize(target);
    // Otherwise a link would show the model a file that its jail masks, such as .env.
    if (path.endsWith(".md")
        && !relative.toString().matches("(?is).*\\.(md|mdc|markdown)|.*rules")) {
      throw new IOException("it links to a file that is not Markdown.");
    }
    try (var directory = Files.newDirectoryStream(root)) {
      return descend((SecureDirectoryStream<Path>) directory, relative, reading);
    }
  }

  /** Follows no link at any step, since an agent could swap one in after the check. */
  private static <T> T descend(
      SecureDirectoryStream<Path> directory, Path relative, Reading<T> reading) throws IOException {
    if (relative.getNameCount() == 1) {
      return reading.from(directory, relative);
    }
    try (var child = directory.newDirectoryStream(relative.getName(0), LinkOption.NOFOLLOW_LINKS)) {
      return descend(child, relative.subpath(1, relative.getNameCount()), reading);
    }
  }
}
