package dev.reeve.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The part of a log that one run of a program writes. */
public final class LogFile {
  private static final long ROTATE_AT_BYTES = 10 << 20;
  private static final int READ_BYTES = 64 << 10;
  private static final int QUOTED_LINES = 12;

  private final Path file;
  private final long start;

  private LogFile(Path file, long start) {
    this.file = file;
    this.start = start;
  }

  /** Sends the process's output to the end of the file, after setting a large one aside. */
  public static LogFile capture(ProcessBuilder process, Path file) throws IOException {
    Disk.requireRoom(file.resolveSibling(".").normalize());
    if (file.toFile().length() > ROTATE_AT_BYTES) {
      Files.move(file, file.resolveSibling(file.getFileName() + ".1"), REPLACE_EXISTING);
    }
    process.redirectErrorStream(true).redirectOutput(Redirect.appendTo(file.toFile()));
    return new LogFile(file, file.toFile().length());
  }

  /** The last lines, under the file's name, for an error message. */
  public String quote() throws IOException {
    List<String> lines = tail().lines().filter(line -> !line.isBlank()).toList();
    if (lines.isEmpty()) {
      return "It wrote nothing to " + file + ".";
    }
    List<String> last = lines.subList(Math.max(0, lines.size() - QUOTED_LINES), lines.size());
    return "From " + file + ":\n  " + String.join("\n  ", last);
  }

  String tail() throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      long size = Files.size(file);
      in.skipNBytes(Math.min(size, Math.max(start, size - READ_BYTES)));
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
