package dev.reeve.resource.revision;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a git tree by path, with changes that are not stored yet.
 *
 * @param origin the commit that it was read from
 */
record Tree(String origin, Map<String, Node> stored, NavigableMap<String, Node> nodes) {
  Tree(String origin, Map<String, Node> stored) {
    this(origin, stored, new TreeMap<>(stored));
  }

  @Nullable Node get(String path) {
    return nodes.get(path);
  }

  /** Null removes the path. */
  void put(String path, @Nullable Node node) {
    if (node == null) {
      nodes.remove(path);
    } else {
      nodes.put(path, node);
    }
  }

  List<String> changed() {
    return differing(stored, nodes);
  }

  List<String> differingFrom(Tree other) {
    return differing(nodes, other.nodes);
  }

  /** The paths in this directory, at any depth. */
  Set<String> below(String directory) {
    return nodes.subMap(directory + '/', directory + (char) ('/' + 1)).keySet();
  }

  private static List<String> differing(Map<String, Node> some, Map<String, Node> others) {
    return Stream.concat(some.keySet().stream(), others.keySet().stream())
        .filter(path -> !Objects.equals(some.get(path), others.get(path)))
        .distinct()
        .sorted()
        .toList();
  }
}
