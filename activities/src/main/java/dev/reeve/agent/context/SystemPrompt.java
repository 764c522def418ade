package dev.reeve.agent.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.record.action.Reach;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.function.Consumer;

/** What the model reads first: the role's prompt, where it works, and the workspace's AGENTS.md. */
public final class SystemPrompt {
  private static final String INSTRUCTIONS = "AGENTS.md";
  private static final int LONGEST_INSTRUCTIONS = 64 * 1024;

  private SystemPrompt() {}

  /** Whatever of AGENTS.md has to be left out is told to {@code notices}. */
  public static String of(Role role, Workplace workplace, Consumer<String> notices) {
    var prompt = new StringBuilder(role.prompt().strip());
    if (!role.tools().isEmpty()) {
      prompt.append("\n\n").append(surroundings(role, workplace));
    }
    Path file = workplace.workspace().resolve(INSTRUCTIONS);
    if (Files.isRegularFile(file)) {
      try {
        String instructions = read(workplace.workspace(), file, notices);
        prompt.append("\n\n# The workspace's AGENTS.md\n\n").append(instructions);
      } catch (IOException e) {
        notices.accept(INSTRUCTIONS + " was left out: " + e.getMessage());
      }
    }
    return prompt.toString().strip();
  }

  private static String surroundings(Role role, Workplace workplace) {
    String network =
        switch (role.network()) {
          case Reach.None _ -> "There is no network.";
          case Reach.Hosts hosts ->
              "The only hosts in reach are " + String.join(", ", hosts.entries()) + ".";
          case Reach.Asking _ ->
              "The network is reached through a proxy, and a person is asked about each new host.";
          case Reach.Unrestricted _ -> "Public hosts are in reach through a proxy.";
        };
    return """
        # Where you work

        Your tools run in a jail. The workspace is %s. Files for the user that do not belong there go in %s. %s
        A call may be denied or may wait for a person's approval. Do not work around a denial."""
        .formatted(workplace.workspace(), workplace.artifacts(), network);
  }

  private static String read(Path workspace, Path file, Consumer<String> notices)
      throws IOException {
    Path root = workspace.toRealPath();
    Path target = file.toRealPath();
    if (!target.startsWith(root)) {
      throw new IOException("it links to a file outside the workspace.");
    }
    try (var directory = Files.newDirectoryStream(root);
        InputStream in = open((SecureDirectoryStream<Path>) directory, root.relativize(target))) {
      String text = new String(in.readNBytes(LONGEST_INSTRUCTIONS), UTF_8);
      if (text.indexOf('\0') >= 0) {
        throw new IOException("it is not UTF-8 text.");
      }
      if (in.read() >= 0) {
        notices.accept(
            "Only the first "
                + LONGEST_INSTRUCTIONS / 1024
                + " KiB of "
                + INSTRUCTIONS
                + " were read.");
      }
      return text;
    }
  }

  /** Follows no link at any step, since an agent could swap one in after the check. */
  private static InputStream open(SecureDirectoryStream<Path> directory, Path relative)
      throws IOException {
    if (relative.getNameCount() == 1) {
      return Channels.newInputStream(
          directory.newByteChannel(
              relative, Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)));
    }
    try (var child = directory.newDirectoryStream(relative.getName(0), LinkOption.NOFOLLOW_LINKS)) {
      return open(child, relative.subpath(1, relative.getNameCount()));
    }
  }
}
