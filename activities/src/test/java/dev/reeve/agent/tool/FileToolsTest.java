package dev.reeve.agent.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class FileToolsTest {
  @AutoClose private JailedSession session;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    session = new JailedSession(root);
  }

  @ParameterizedTest
  @ValueSource(strings = {"new/dir/é.txt", "-rf", "$(touch x) `y` 'z\" *", "line\nbreak\n", "~/a"})
  void anyNameIsJustAName(String path) throws Exception {
    assertThat(write(path, "ü\r\n$HOME").output()).startsWith("Wrote 9 bytes");
    assertThat(edit(path, "$HOME", "$1\\").status()).isEqualTo(ActionResult.Status.OK);
    assertThat(read(path)).isEqualTo(ActionResult.ok("ü\r\n$1\\"));
  }

  @Test
  void theActionNamesTheRealFileAndALaterLinkIsRefused() throws Exception {
    session.prepare("mkdir real other; ln -s real alias; echo s > other/f");
    Tool.Invocation writing =
        session.describe("write_file", Map.of("path", "./alias/../alias/f", "content", "x"));
    Tool.Invocation reading = session.describe("read_file", Map.of("path", "alias/f"));
    assertThat(reading.action())
        .isEqualTo(
            new Action.FileRead(
                "read_file", session.workspace, session.workspace.resolve("real/f")));

    session.prepare("rmdir real; ln -s other real");
    assertThat(session.execute(writing).output()).contains("leads somewhere else");
    assertThat(session.execute(reading).output()).contains("leads somewhere else");
    assertThat(session.workspace.resolve("other/f")).hasContent("s");
  }

  @Test
  void aLinkOutOfTheJailLeadsNowhere() throws Exception {
    Path secret = Files.writeString(session.root.resolve("secret"), "secret");
    Path link = Files.createSymbolicLink(session.workspace.resolve("link"), secret);

    assertThat(read("link")).isEqualTo(ActionResult.error("Error: " + secret + " does not exist."));
    assertThat(write("link", "x").output()).contains("read-only");
    assertThat(link).hasContent("secret");
  }

  @Test
  void aProgramPlantedOnThePathIsNotRun() throws Exception {
    session.prepare(
        "mkdir bin; printf '#!/bin/sh\\necho planted' > bin/realpath; chmod +x bin/realpath");

    assertThat(session.shell("realpath").output()).isEqualTo("planted\n");
    assertThat(read("bin/realpath").output()).startsWith("#!/bin/sh");
  }

  @Test
  void aWriteKeepsTheModeAndRespectsWhatIsReadOnly() throws Exception {
    session.prepare("git init -q; touch run locked; chmod 750 run; chmod 444 locked");

    write("run", "x");
    assertThat(session.shell("stat -c %a run; cat run; ls -A | grep -c draft").output())
        .startsWith("750\nx0\n");
    for (String path : List.of("locked", ".git/config", ".git/hooks/pre-commit")) {
      assertThat(write(path, "x").output()).contains("read-only");
    }
  }

  @Test
  void anInterruptedWriteLeavesTheOldFileOrTheNewAndNoDraft() throws Exception {
    String content = "x".repeat(16_000_000);
    Path file = Files.writeString(session.workspace.resolve("f"), "old");
    Tool.Invocation writing =
        session.describe("write_file", Map.of("path", "f", "content", content));
    var call = new FutureTask<>(() -> session.execute(writing));
    Thread caller = Thread.startVirtualThread(call);
    while (session.workspace.toFile().list().length == 1 && !call.isDone()) {
      Thread.onSpinWait();
    }
    caller.interrupt();
    caller.join();

    assertThat(Files.size(file)).isIn(3L, 16_000_000L);
    assertThat(session.workspace.toFile().list()).containsExactly("f");
  }

  @Test
  void linesAreReadByOffsetAndLimit() throws Exception {
    session.prepare("printf '1\\n2\\n3\\n4' > f; touch empty; seq 2000000 > huge");

    assertThat(read("f", 2, 2).output()).isEqualTo("2\n3\n[More follows. Continue with offset 4.]");
    assertThat(read("f", 3, 2).output()).isEqualTo("3\n4");
    assertThat(read("f", 5, 1).output()).isEqualTo("[The file ends before line 5.]");
    assertThat(read("empty").output()).isEqualTo("[The file is empty.]");
    assertThat(read("huge", 2_000_000, 1).output()).isEqualTo("2000000\n");
    assertThat(read("huge").output())
        .endsWith("\n1187464\n[More follows. Continue with offset 1187465.]");
  }

  @Test
  void whatIsNotATextFileIsNamedAsSuch() throws Exception {
    session.prepare("mkfifo pipe; printf 'a\\0b' > binary; truncate -s 5G sparse; ln -s loop loop");

    assertThat(read("pipe").output()).contains("not a regular file");
    assertThat(write("pipe", "x").output()).contains("not a regular file");
    assertThat(read("/dev/zero").output()).contains("not a regular file");
    assertThat(read(".").output()).contains("is a directory");
    assertThat(read("binary").output()).contains("binary or UTF-16");
    assertThat(read("loop").output()).contains("does not exist");
    assertThat(edit("sparse", "a", "b").output()).contains("larger than 16 MiB");
    assertThatThrownBy(() -> read("a\0")).hasMessage("path contains a NUL character.");
    assertThatThrownBy(() -> write("a", "\0")).hasMessage("content contains a NUL character.");
  }

  @Test
  void anEditKeepsTheBytesAroundIt() throws Exception {
    Path file = session.workspace.resolve("f");
    Files.writeString(file, "\u00ef\u00bb\u00bfa\r\nb\r\n\u00ff\0c", ISO_8859_1);

    assertThat(edit("f", "a\nb", "x\ny")).isEqualTo(ActionResult.ok("Edited f"));
    assertThat(Files.readString(file, ISO_8859_1))
        .isEqualTo("\u00ef\u00bb\u00bfx\r\ny\r\n\u00ff\0c");
  }

  @Test
  void aMissingOrAmbiguousTextChangesNothing() throws Exception {
    write("f", "a\nb\na\n");

    assertThat(edit("f", "c", "x").output()).contains("old_text is not in the file");
    assertThat(edit("f", "a", "x").output()).contains("more than once, first at lines 1 and 3");
    session.call(
        "edit_file", Map.of("path", "f", "old_text", "a", "new_text", "", "replace_all", true));
    assertThat(read("f").output()).isEqualTo("\nb\n\n");
  }

  @Test
  void anEditDoesNotOverwriteAChangeMadeMeanwhile() throws Exception {
    Path file = Files.writeString(session.workspace.resolve("f"), "old");
    var located =
        new JailedFiles.Located(
            new ToolContext(session.workplace, session.role), session.workspace, file);

    assertThatThrownBy(() ->
            new JailedFiles(session.jails, new Processes(session.jails))
                .edit(
                    located,
                    before -> {
                      assertThat(file.toFile().renameTo(file.resolveSibling("g").toFile()))
                          .isTrue();
                      return before;
                    }))
        .hasMessageContaining("changed during the edit");
    assertThat(file).doesNotExist();
  }

  private ActionResult read(String path) throws InterruptedException {
    return session.call("read_file", Map.of("path", path));
  }

  private ActionResult read(String path, int offset, int limit) throws InterruptedException {
    return session.call("read_file", Map.of("path", path, "offset", offset, "limit", limit));
  }

  private ActionResult write(String path, String content) throws InterruptedException {
    return session.call("write_file", Map.of("path", path, "content", content));
  }

  private ActionResult edit(String path, String oldText, String newText)
      throws InterruptedException {
    return session.call(
        "edit_file", Map.of("path", path, "old_text", oldText, "new_text", newText));
  }
}
