package dev.reeve.resource.snapshot;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * What a snapshot holds at one path.
 *
 * @param content a file's digest, or a link's raw target
 */
public record Entry(Kind kind, int mode, long size, String content) {
  static final Entry ABSENT = of(Kind.ABSENT, 0);

  /** The names' first letters are stored. {@code OTHER} has no content that could be kept. */
  public enum Kind {
    ABSENT,
    FILE,
    LINK,
    DIRECTORY,
    OTHER
  }

  static Entry of(Kind kind, int mode) {
    return new Entry(kind, mode, 0, "");
  }

  boolean hasContent() {
    return kind == Kind.FILE || kind == Kind.LINK;
  }

  boolean isDirectory() {
    return kind == Kind.DIRECTORY;
  }

  void write(DataOutputStream out) throws IOException {
    out.writeByte(kind.name().charAt(0));
    out.writeShort(mode);
    out.writeLong(size);
    out.writeUTF(content);
  }

  static Entry read(DataInputStream in) throws IOException {
    Kind kind =
        switch (in.readByte()) {
          case 'F' -> Kind.FILE;
          case 'L' -> Kind.LINK;
          case 'D' -> Kind.DIRECTORY;
          default -> Kind.OTHER;
        };
    return new Entry(kind, in.readShort(), in.readLong(), in.readUTF());
  }
}
