package dev.reeve.resource.revision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads and writes text files in a repository's commits, and touches no checkout. */
public record Commits(Repository repository) {
  private static final Pattern NAME =
      Pattern.compile("(?i)(?!\\.\\.?$|\\.git$)[^\\p{Cntrl}\\p{Cs}\\\\]{1,80}");

  /** One text file. */
  public record File(String text, boolean executable) {}

  public List<String> paths(String commit) {
    return List.copyOf(repository.tree(commit).nodes().keySet());
  }

  public List<String> changed(String from, String to) {
    return repository.tree(to).differingFrom(repository.tree(from));
  }

  public Optional<File> file(String commit, String path) {
    return Optional.ofNullable(read(commit, path::equals).get(path));
  }

  /**
   * The chosen files, by path.
   *
   * @throws Failure {@code not_text} for a link, a submodule or what is not UTF-8
   */
  public SortedMap<String, File> read(String commit, Predicate<String> chosen) {
    SortedMap<String, Node> nodes = repository.tree(commit).nodes();
    nodes.keySet().removeIf(chosen.negate());
    nodes.forEach((path, node) -> {
      if (!node.isFile()) {
        throw notText(path);
      }
    });
    byte[] ids =
        nodes.values().stream().map(it -> it.id() + "\n").collect(joining()).getBytes(UTF_8);
    var batch =
        ByteBuffer.wrap(repository.git().feed(ids, "cat-file", "--batch=%(objectsize)").checked());
    SortedMap<String, File> files = new TreeMap<>();
    nodes.forEach((path, node) -> {
      int size = 0;
      for (byte digit = batch.get(); digit != '\n'; digit = batch.get()) {
        size = size * 10 + digit - '0';
      }
      try {
        String text = UTF_8.newDecoder().decode(batch.slice(batch.position(), size)).toString();
        files.put(path, new File(text, node.mode().equals(Node.PROGRAM)));
      } catch (CharacterCodingException _) {
        throw notText(path);
      }
      batch.position(batch.position() + size + 1);
    });
    return files;
  }

  /**
   * One commit on top of {@code base}, which a ref keeps. An empty value deletes its path.
   *
   * @return empty if that changes nothing
   */
  public Optional<String> write(String base, Map<String, Optional<File>> files, String message) {
    Tree tree = repository.tree(base);
    List<byte[]> blobs = new ArrayList<>();
    files.forEach((path, file) -> {
      if (!Splitter.on('/').splitToStream(path).allMatch(Commits::isName)) {
        throw Failure.invalid("invalid_path", Json.write(path) + " is no plain, relative path.");
      }
      tree.put(path, null);
      file.ifPresent(it -> {
        if (it.text().indexOf('\0') >= 0) {
          // A diff would not show it.
          throw notText(path);
        }
        blobs.add(it.text().getBytes(UTF_8));
        String id = Repository.hash(base, "blob", blobs.getLast());
        tree.put(path, new Node(it.executable() ? Node.PROGRAM : Node.FILE, id));
      });
    });
    if (tree.changed().isEmpty()) {
      return Optional.empty();
    }
    repository.store(blobs);
    return Optional.of(keep(repository.commit(tree, message, base)));
  }

  String keep(String commit) {
    repository.git().run("update-ref", "refs/reeve/candidates/" + commit, commit);
    return repository.share(commit);
  }

  /** A file system takes no name of more than 255 bytes. */
  private static boolean isName(String name) {
    return NAME.matcher(name).matches() && name.getBytes(UTF_8).length <= 255;
  }

  private static Failure notText(String path) {
    return Failure.invalid("not_text", Json.write(path) + " is not a file of UTF-8 text.");
  }
}
