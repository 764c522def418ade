package dev.reeve.agent.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.resource.snapshot.Handle;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a workspace on the host. A link counts only if it stays within the workspace. */
record WorkspaceText(Path workspace) {
  /** The start of a file, without a byte order mark or carriage returns. */
  record Start(String text, boolean isWhole) {}

  boolean hasFile(String path) {
    return Files.isRegularFile(workspace.resolve(path));
  }

  /** It follows no link and waits on no pipe that an agent swaps in after the check. */
  Start read(String path, int mostBytes) throws IOException {
    try (Handle file = Handle.at(locate(path));
        InputStream in = file.read()) {
      byte[] start = startOf(new UnicodeReader(in), mostBytes + 1).getBytes(UTF_8);
      String text = new String(start, 0, Math.min(start.length, mostBytes), UTF_8);
      if (text.indexOf('\0') >= 0) {
        throw new CharacterCodingException();
      }
      return new Start(
          text.replace("\uFEFF", "").replaceAll("\r\n?", "\n"), start.length <= mostBytes);
    } catch (CharacterCodingException e) {
      throw new IOException("it is not UTF-8 text.", e);
    }
  }

  private static String startOf(Reader reader, int most) throws IOException {
    var text = new StringBuilder();
    char[] part = new char[4096];
    for (int read; text.length() < most && (read = reader.read(part)) >= 0; ) {
      text.append(part, 0, read);
    }
    return text.toString();
  }

  /** The names in a directory, in order. */
  List<String> list(String path, int most) throws IOException {
    return FileSearch.names(locate(path), most);
  }

  private Path locate(String path) throws IOException {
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
    return target;
  }
}
