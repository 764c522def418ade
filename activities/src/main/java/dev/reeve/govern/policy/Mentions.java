package dev.reeve.govern.policy;

import dev.reeve.resource.brain.CompiledRule;
import dev.reeve.resource.brain.HostPattern;
import dev.reeve.resource.brain.PathPattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The paths and hosts that the parts of a command seem to name, one part after another. */
final class Mentions {
  private static final int LONGEST_PATH = 4096;
  private static final int LONGEST_DIRECTORY = 1024;
  private static final String HOST =
      "(?:[^/@\\s]*+@)?(\\[[\\p{XDigit}:.]++]|[\\w.-]++)(?::(\\d{1,5})\\b)?";
  private static final Pattern IN_URL = Pattern.compile("://" + HOST);
  private static final Pattern BARE = Pattern.compile("(?:[\\w.-]++=)?" + HOST + "(?=$|[:/?])");
  private static final Pattern UNKNOWN_DIRECTORY = Pattern.compile("^/?\\x00/");

  /** A word outside a URL is {@code bare}: it may as well be a file's name. */
  private record Host(String name, int port, boolean bare) {
    boolean fits(HostPattern pattern) {
      return port == HostPattern.ANY_PORT ? pattern.matchesName(name) : pattern.matches(name, port);
    }
  }

  private final List<String> workspace;
  private final List<String> workspaceInJail;
  private List<String> directory;
  private Part part = Part.EMPTY;
  private @Nullable List<List<String>> paths;
  private @Nullable List<Host> hosts;

  Mentions(Path workspace, Path workspaceInJail) {
    this.workspaceInJail = PathPattern.resolve(List.of(), workspaceInJail.toString());
    this.workspace = PathPattern.resolve(List.of(), workspace.toString());
    this.directory = this.workspace;
  }

  void moveTo(Part next) {
    List<Word> words = part.command().words();
    if (words.size() > 1 && List.of("cd", "pushd").contains(words.getFirst().text())) {
      List<String> entered = PathPattern.resolve(directory, words.getLast().text());
      directory = String.join("/", entered).length() > LONGEST_DIRECTORY ? workspace : entered;
    }
    part = next;
    paths = null;
    hosts = null;
  }

  /** Keeps what an allow names from the rules that follow it. */
  void exempt(CompiledRule allow) {
    PathPattern path = allow.path();
    HostPattern host = allow.host();
    if (path != null) {
      paths().removeIf(named -> path.matches(workspace, named, false));
    }
    if (host != null) {
      hosts().removeIf(named -> named.fits(host));
    }
  }

  Match match(CompiledRule rule) {
    PathPattern path = rule.path();
    HostPattern host = rule.host();
    if ((path == null || paths().stream().anyMatch(named -> path.matches(workspace, named, true)))
        && (host == null
            || hosts().stream()
                .anyMatch(named -> named.fits(host) && !(named.bare() && host.matchesAnyName())))) {
      return Match.YES;
    }
    return part.kind() == Part.Kind.UNPARSED ? Match.MAYBE : Match.NO;
  }

  private List<List<String>> paths() {
    if (paths == null) {
      paths = new ArrayList<>();
      for (String word : words()) {
        if (word.length() <= LONGEST_PATH && !word.contains("://")) {
          addPath(paths, word);
          // As in --file=x, curl's @x and git's HEAD:x.
          int cut = Math.max(word.indexOf('='), Math.max(word.indexOf('@'), word.indexOf(':')));
          if (cut >= 0) {
            addPath(paths, word.substring(cut + 1));
          }
        }
      }
    }
    return paths;
  }

  /** A subshell or a failure undoes a cd, so a path is tried from the workspace as well. */
  private void addPath(List<List<String>> found, String word) {
    if (word.isEmpty() || word.startsWith("-")) {
      return;
    }
    String path = UNKNOWN_DIRECTORY.matcher(word).replaceFirst("");
    found.add(onHost(PathPattern.resolve(directory, path)));
    if (!directory.equals(workspace)) {
      found.add(onHost(PathPattern.resolve(workspace, path)));
    }
  }

  /** A container may show the workspace under a second name. */
  private List<String> onHost(List<String> path) {
    int depth = workspaceInJail.size();
    if (path.size() < depth || !path.subList(0, depth).equals(workspaceInJail)) {
      return path;
    }
    return Stream.concat(workspace.stream(), path.stream().skip(depth)).toList();
  }

  private List<Host> hosts() {
    if (hosts == null) {
      hosts = new ArrayList<>();
      for (String word : words()) {
        Matcher url = IN_URL.matcher(word);
        while (url.find()) {
          hosts.add(host(url, false));
        }
        Matcher bare = BARE.matcher(word);
        if (bare.lookingAt()) {
          hosts.add(host(bare, true));
        }
      }
    }
    return hosts;
  }

  private static Host host(Matcher found, boolean bare) {
    int port = found.group(2) == null ? HostPattern.ANY_PORT : Integer.parseInt(found.group(2));
    return new Host(found.group(1), port, bare);
  }

  /** A program without a slash is looked up on the PATH, so it names nothing here. */
  private List<String> words() {
    SimpleCommand command = part.command();
    List<Word> words = new ArrayList<>(command.words());
    if (!words.isEmpty() && !words.getFirst().text().contains("/")) {
      words.removeFirst();
    }
    words.addAll(command.assignments());
    words.addAll(command.files());
    return words.stream().map(Word::text).toList();
  }
}
