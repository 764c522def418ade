package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import dev.reeve.sandbox.Transcript;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** File access by scripts in the jail, so that the host never follows an agent's path. */
final class JailedFiles {
  static final int SIZE_LIMIT = 16 * BuiltIn.MEBIBYTE;

  private static final int PATH_LIMIT = 4095;

  /**
   * Fields arrive on standard input, each ended by a NUL. The first is one of the scripts below, so
   * that a jail which was built ahead can run any of them. The second is the path.
   */
  private static final String RECEIVE =
      """
      fail() { printf '%s\\n' "$1" >&2; exit 1; }
      field() { IFS= read -r -d '' "$1" || exit; }
      moved() { fail "$path now leads somewhere else than when it was checked. Try again."; }
      resolves() { [[ $(realpath -m -- "$1"; echo .) == "$path"$'\\n.' ]] || moved; }
      regular() {
        [[ ! -d $path ]] || fail "$path is a directory."
        [[ -f $path ]] || fail "$path is not a regular file."
      }
      field script; field path
      eval "$script"
      """;

  private static final String RESOLVE = "exec realpath -m -z -- \"$path\"";

  /** It is the open file whose path is checked, so a link swapped in meanwhile gains nothing. */
  private static final String READ =
      """
      field first; field lines; field bytes
      [[ -e $path ]] || fail "$path does not exist."
      regular
      [[ -r $path ]] || fail "$path is not readable."
      exec < "$path" || exit
      resolves /proc/self/fd/0
      if (( lines == 0 )); then exec head -c "$bytes"; fi
      if (( first == 1 )); then head -n "$lines" | head -c "$bytes"; exit; fi
      tail -n "+$first" | head -n "$lines" | head -c "$bytes"
      """;

  /** The content goes to a draft beside the file, which replaces it only when it is whole. */
  private static final String WRITE =
      """
      field draft; field size; field previous_size
      resolves "$path"
      [[ ! -e $path ]] || { regular; [[ -w $path ]] || fail "$path is read-only."; }
      directory=${path%/*}/ name=./${path##*/}
      [[ -d $directory ]] || mkdir -p -- "$directory" || exit
      cd -P -- "$directory" || exit
      [[ ${PWD%/}/ == "$directory" ]] || moved
      [[ -w . ]] || fail "$directory is read-only."
      if [[ -n $previous_size ]]; then
        [[ $(head -c "$previous_size" | cksum) == $(cksum < "$name") ]] ||
          fail "$path changed during the edit. Read it again."
      fi
      trap 'rm -f -- "$draft"' EXIT
      set -o noclobber
      [[ ! -e $name ]] || umask 077
      cat > "$draft" || exit
      [[ $(stat -c %s -- "$draft") == "$size" ]] || fail "The content was cut short."
      [[ ! -e $name ]] || chmod --reference="$name" -- "$draft" || exit
      mv -fT -- "$draft" "$name" && trap - EXIT
      """;

  private static final String DISCARD = "exec rm -f -- \"$path\"";

  /** A file as the jail sees it: by an absolute path with no link in it. */
  record Located(ToolContext context, Path workspace, Path path) {}

  private final Jails jails;
  private final Processes processes;

  // Edits of one file take turns, or one of two parallel calls would be lost.
  private final List<Lock> locks = Stream.<Lock>generate(ReentrantLock::new).limit(64).toList();

  JailedFiles(Jails jails, Processes processes) {
    this.jails = jails;
    this.processes = processes;
  }

  /** Resolves the {@code path} argument. The file need not exist. */
  Located locate(JsonNode arguments, ToolContext context) throws InterruptedException {
    String given = BuiltIn.text(arguments, "path", PATH_LIMIT);
    if (given.isEmpty() || given.endsWith("/")) {
      throw Failure.invalid("bad_argument", "path must name a file, not a directory.");
    }
    String path = given.startsWith("~/") ? context.workplace().home() + given.substring(1) : given;
    Path workspace = jails.workspace(context.workplace());
    Path real;
    try {
      real = workspace.resolve(path);
      if (!isPlain(real, workspace)) {
        real = resolve(context, path, workspace);
      }
    } catch (InvalidPathException _) {
      throw Failure.invalid(
          "bad_argument", "path is not ASCII, which needs Reeve to run in a UTF-8 locale.");
    }
    if (jails.masks(context, real)) {
      throw Failure.invalid(
          "file_masked",
          real
              + " is masked because it may hold secrets, so it can be neither read nor changed. If"
              + " the task needs it, the user can list it under the role's unmask.");
    }
    return new Located(context, workspace, real);
  }

  /**
   * Whether the path lies in the workspace and has nothing to resolve, which saves a jail. A wrong
   * answer gains an agent nothing, since the jail that opens the file checks its path.
   */
  private static boolean isPlain(Path path, Path workspace) {
    if (!path.startsWith(workspace) || !path.equals(path.normalize())) {
      return false;
    }
    Path reached = workspace;
    for (Path name : workspace.relativize(path)) {
      reached = reached.resolve(name);
      if (Files.isSymbolicLink(reached)) {
        return false;
      }
    }
    return true;
  }

  private Path resolve(ToolContext context, String path, Path workspace)
      throws InterruptedException {
    byte[] resolved = run(context, fields(RESOLVE, path));
    Path real = Path.of(new String(resolved, 0, resolved.length - 1, UTF_8));
    Path inJail = jails.inJail(workspace);
    return real.startsWith(inJail) ? workspace.resolve(inJail.relativize(real)) : real;
  }

  /** At most {@code bytes} of the lines from {@code first}, which counts from 1. */
  byte[] read(Located file, int first, long lines, int bytes) throws InterruptedException {
    return run(file.context(), fields(READ, file.path(), first, lines, bytes));
  }

  void write(Located file, byte[] content) throws InterruptedException {
    Lock lock = lock(file);
    try {
      replace(file, "", new byte[0], content);
    } finally {
      lock.unlock();
    }
  }

  /** Fails, and changes nothing, if something else writes to the file meanwhile. */
  void edit(Located file, UnaryOperator<byte[]> change) throws InterruptedException {
    Lock lock = lock(file);
    try {
      byte[] before = run(file.context(), fields(READ, file.path(), 1, 0, SIZE_LIMIT + 1));
      if (before.length > SIZE_LIMIT) {
        throw Failure.tooLarge(
            "file_too_large", file.path() + " is larger than 16 MiB. Edit it with the shell.");
      }
      replace(file, Integer.toString(before.length), before, change.apply(before));
    } finally {
      lock.unlock();
    }
  }

  private void replace(Located file, String previousSize, byte[] previous, byte[] content)
      throws InterruptedException {
    String draft = ".reeve-draft-" + UUID.randomUUID();
    ByteArrayOutputStream input = fields(WRITE, file.path(), draft, content.length, previousSize);
    input.writeBytes(previous);
    input.writeBytes(content);
    try {
      run(file.context(), input);
    } catch (InterruptedException stopped) {
      try {
        run(file.context(), fields(DISCARD, file.path().resolveSibling(draft)));
      } catch (Failure e) {
        stopped.addSuppressed(e);
      }
      throw stopped;
    }
  }

  private Lock lock(Located file) throws InterruptedException {
    Lock lock = locks.get(Math.floorMod(file.path().hashCode(), locks.size()));
    lock.lockInterruptibly();
    return lock;
  }

  private byte[] run(ToolContext context, ByteArrayOutputStream input) throws InterruptedException {
    Transcript ran =
        jails.runOwn(
            context,
            processes.forFiles(context)::start,
            new Jails.Script(RECEIVE, input.toByteArray(), SIZE_LIMIT + 1));
    if (ran.exit().code() != 0) {
      String complaint = ran.stderr().text().strip();
      throw Failure.invalid(
          "file_access", complaint.isEmpty() ? "The access was cut short." : complaint);
    }
    return ran.stdout().bytes();
  }

  private static ByteArrayOutputStream fields(Object... values) {
    var input = new ByteArrayOutputStream();
    for (Object value : values) {
      input.writeBytes((value + "\0").getBytes(UTF_8));
    }
    return input;
  }
}
