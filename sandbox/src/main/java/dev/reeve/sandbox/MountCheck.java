package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Compares a finished jail's mounts with those that were meant. A backend follows links, and a
 * process that runs meanwhile could swap a directory of the workspace for a link to anywhere.
 */
final class MountCheck {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

  /** A line of {@code mountinfo}: the directory {@code root} of a device, seen at {@code point}. */
  record Line(String device, String root, String point, boolean writable) {
    boolean holds(String path) {
      return (path + "/").startsWith(point.endsWith("/") ? point : point + "/");
    }

    String rootOf(String path) {
      String joined = (root + "/" + path.substring(point.length())).replaceAll("/+", "/");
      return joined.length() > 1 ? joined.replaceFirst("/$", "") : joined;
    }
  }

  private final List<Line> lines;

  MountCheck(String mountinfo) {
    lines =
        Pattern.compile("\n")
            .splitAsStream(mountinfo)
            .map(line -> line.split(" ", 6))
            .filter(fields -> fields.length == 6)
            .map(fields ->
                new Line(
                    fields[2],
                    unescaped(fields[3]),
                    unescaped(fields[4]),
                    fields[5].startsWith("rw")))
            .toList();
  }

  /** Something is mounted there and, if {@code ontoItself}, it is what lay there before. */
  void require(Path target, boolean ontoItself) {
    String path = target.toString();
    List<Line> stack = lines.stream().filter(line -> line.holds(path)).toList();
    boolean sound = stack.size() > 1 && stack.getLast().point().equals(path);
    if (sound && ontoItself) {
      Line top = stack.getLast();
      Line below = stack.get(stack.size() - 2);
      sound = top.device().equals(below.device()) && top.root().equals(below.rootOf(path));
    }
    if (!sound) {
      throw new SandboxException(target + " changed while the jail was built. Try again.");
    }
  }

  List<Line> at(Predicate<String> points) {
    return lines.stream().filter(line -> points.test(line.point())).toList();
  }

  Set<String> points() {
    return lines.stream().map(Line::point).collect(toSet());
  }

  /** The points at which the topmost mount can be written. */
  List<String> writablePoints() {
    Map<String, Boolean> writable = new LinkedHashMap<>();
    lines.forEach(line -> writable.put(line.point(), line.writable()));
    return writable.keySet().stream().filter(writable::get).toList();
  }

  private static String unescaped(String field) {
    String bytes =
        field.indexOf('\\') < 0
            ? field
            : ESCAPE
                .matcher(field)
                .replaceAll(code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 8))));
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }
}
