package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.resource.snapshot.Entry;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a path holds on disk, as git would store it. */
final class Version {
  private static final int LARGEST = 64 << 20;

  private final Node node;
  private final byte[] content;

  private Version(String mode, String anyId, byte[] content) {
    this.node = new Node(mode, Repository.hash(anyId, "blob", content));
    this.content = content;
  }

  /** What is neither a link nor a file of up to 64 MiB gets a node that no tree has. */
  static Version of(SharedTree files, SharedTree.Item item, String anyId) throws IOException {
    if (item.kind() == Entry.Kind.LINK) {
      return new Version(Node.LINK, anyId, files.linkTarget(item.path()).getBytes(UTF_8));
    }
    if (item.kind() != Entry.Kind.FILE || item.size() > LARGEST) {
      return new Version("none", anyId, item.toString().getBytes(UTF_8));
    }
    String mode = item.executable() ? Node.PROGRAM : Node.FILE;
    return new Version(mode, anyId, files.read(item.path(), LARGEST + 1));
  }

  /** Null if nothing is there. */
  static @Nullable Node at(SharedTree files, String path, String anyId) throws IOException {
    Optional<SharedTree.Item> item = files.find(path);
    return item.isEmpty() ? null : of(files, item.get(), anyId).node;
  }

  Node node() {
    return node;
  }

  byte[] content() {
    return content;
  }

  int size() {
    return content.length;
  }
}
