package dev.reeve.agent.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.reeve.base.failure.Failure;
import dev.reeve.resource.snapshot.Entry;
import dev.reeve.resource.snapshot.Handle;
import dev.reeve.resource.snapshot.RawPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the files of a workspace that hold secrets. */
final class SecretSearch {
  /** A raw path, and its bytes as raw text, or null if it is too large or may not be read. */
  record Found(String path, SecretFile kind, @Nullable String text) {
    String redacted() {
      return text == null ? "" : kind.redact(text);
    }
  }

  private static final int LARGEST = 1 << 20;
  private static final int DEEPEST = 256;
  private static final Set<String> DEPENDENCIES =
      Set.of("node_modules", "site-packages", ".venv", "venv", ".tox");
  private static final Set<String> GIT_DATA = Set.of("objects", "refs", "logs", "lfs");

  private final Path workspace;
  private final Handle root;
  private final Map<String, Found> found = new TreeMap<>();

  private SecretSearch(Path workspace, Handle root) {
    this.workspace = workspace;
    this.root = root;
  }

  static List<Found> in(Path workspace) {
    try (Handle root = Handle.at(workspace)) {
      var search = new SecretSearch(workspace, root);
      search.search(root, "", 0);
      return List.copyOf(search.found.values());
    } catch (NoSuchFileException _) {
      return List.of();
    } catch (IOException e) {
      throw Failure.unavailable(
          "masks_failed", "The workspace cannot be searched for secrets: " + e.getMessage());
    }
  }

  private void search(Handle directory, String base, int depth) throws IOException {
    if (depth > DEEPEST) {
      throw new IOException("its directories are more than " + DEEPEST + " deep");
    }
    for (Handle.Child child : directory.list()) {
      String name = child.name();
      try {
        if (child.kind() != Entry.Kind.DIRECTORY) {
          SecretFile kind = SecretFile.at(base, name);
          if (kind != null) {
            examine(RawPaths.join(base, name), kind, child.kind() == Entry.Kind.LINK);
          }
        } else if (!DEPENDENCIES.contains(name)
            && !(GIT_DATA.contains(name) && RawPaths.isInGit(base))) {
          try (Handle below = directory.child(name)) {
            search(below, RawPaths.join(base, name), depth + 1);
          }
        }
      } catch (AccessDeniedException _) {
        // An agent could close a directory in one turn, and open it again in the next.
        String path = RawPaths.join(base, name);
        found.put(path, new Found(path, SecretFile.WHOLE, null));
      } catch (NoSuchFileException _) {
        // It is gone.
      }
    }
  }

  /** A link with a secret's name makes a secret of the workspace's file that it leads to. */
  private void examine(String named, SecretFile kind, boolean isLink) throws IOException {
    String path = named;
    if (isLink) {
      Path link = workspace.resolve(RawPaths.text(named));
      if (!Files.isRegularFile(link) || !link.toRealPath().startsWith(workspace)) {
        return;
      }
      path = RawPaths.of(workspace.relativize(link.toRealPath()).toString());
    }
    String text;
    boolean closed = false;
    try (Handle file = root.descend(path);
        InputStream in = file.read()) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      text = bytes.length > LARGEST ? null : new String(bytes, ISO_8859_1);
    } catch (AccessDeniedException _) {
      closed = true;
      text = null;
    }
    var file = new Found(path, kind, text);
    if (text == null ? kind != SecretFile.KEY || closed : !file.redacted().equals(text)) {
      found.put(path, file);
    }
  }
}
