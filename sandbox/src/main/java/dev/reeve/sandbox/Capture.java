package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The start and the end of a stream of any length, in bounded memory. */
public final class Capture {
  private final byte[] kept;
  private final int headLength;
  private final long omitted;

  private Capture(byte[] kept, int headLength, long omitted) {
    this.kept = kept;
    this.headLength = headLength;
    this.omitted = omitted;
  }

  static Capture of(InputStream stream, int limit) throws IOException {
    byte[] kept = stream.readNBytes(limit);
    int headLength = kept.length / 2;
    if (kept.length < limit) {
      return new Capture(kept, headLength, 0);
    }
    // The second half becomes a ring, whose oldest byte is at the position.
    long omitted = 0;
    int position = headLength;
    int count;
    while ((count = stream.read(kept, position, limit - position)) >= 0) {
      omitted += count;
      position = position + count == limit ? headLength : position + count;
    }
    byte[] newest = Arrays.copyOfRange(kept, headLength, position);
    System.arraycopy(kept, position, kept, headLength, limit - position);
    System.arraycopy(newest, 0, kept, limit - newest.length, newest.length);
    return new Capture(kept, headLength, omitted);
  }

  public boolean complete() {
    return omitted == 0;
  }

  /** The whole stream if it is {@link #complete}. */
  public byte[] bytes() {
    return kept;
  }

  /** As UTF-8, with a line in place of what was left out. */
  public String text() {
    if (complete()) {
      return new String(kept, UTF_8);
    }
    return new String(kept, 0, headLength, UTF_8)
        + "\n[%d bytes of output are left out here.]\n".formatted(omitted)
        + new String(kept, headLength, kept.length - headLength, UTF_8);
  }
}
