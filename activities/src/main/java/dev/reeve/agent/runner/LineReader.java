package dev.reeve.agent.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;

/** Cuts a stream into lines of UTF-8, and never holds more of one than the limit. */
final class LineReader {
  private final InputStream input;
  private final int longest;
  private final byte[] chunk = new byte[8192];
  private int position;
  private int filled;

  /** A line may have {@code longest} bytes before its line feed. */
  LineReader(InputStream input, int longest) {
    this.input = input;
    this.longest = longest;
  }

  /** Empty at the end of the stream. After an error, nothing more may be read. */
  Optional<String> next() throws IOException, ProtocolError {
    var line = new ByteArrayOutputStream();
    while (position < filled || refill()) {
      int end = position;
      while (end < filled && chunk[end] != '\n') {
        end++;
      }
      if (line.size() + end - position > longest) {
        throw new ProtocolError("a line is longer than " + longest + " bytes.");
      }
      line.write(chunk, position, end - position);
      position = end + 1;
      if (end < filled) {
        return Optional.of(decode(line.toByteArray()));
      }
    }
    if (line.size() > 0) {
      throw ProtocolError.partialLine(line.size());
    }
    return Optional.empty();
  }

  private boolean refill() throws IOException {
    position = 0;
    filled = input.read(chunk);
    return filled >= 0;
  }

  private static String decode(byte[] line) throws ProtocolError {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(line)).toString();
    } catch (CharacterCodingException _) {
      throw new ProtocolError("a line is not UTF-8.");
    }
  }
}
