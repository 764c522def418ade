package dev.reeve.agent.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.ToolCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PatchesTest {
  private static final List<String> TEXTS =
      List.of("", "  indented", "*** bold ***", "@@ sign", "+plus", "-minus", "naïve ✓", "it's");

  @Test
  void eachPartOfAPatchIsTheBuiltInCallThatDoesTheSame() {
    String patch =
        """
        *** Begin Patch
        *** Add File: docs/new.md
        +# New
        +
        *** Delete File: it's old.txt
        *** Update File: a.py
        *** Move to: src/b.py
        @@ def first():
         keep
        -old
        +new
        @@
        -gone
        *** End of File
        *** End Patch
        """;

    assertThat(Patches.calls(patch.replace("\n", "\r\n")))
        .isEqualTo(Patches.calls(patch))
        .containsExactly(
            BuiltInCalls.write("docs/new.md", "# New\n\n"),
            BuiltInCalls.shell("rm -- 'it'\\''s old.txt'"),
            BuiltInCalls.edit("a.py", "keep\nold", "keep\nnew"),
            BuiltInCalls.edit("a.py", "gone\n", ""),
            BuiltInCalls.shell("mkdir -p -- src && mv -T -- a.py src/b.py"));
  }

  @Test
  void whatCodexMightReadAsAnotherFileOrPlaceIsRefused() {
    for (String body :
        List.of(
            "",
            "*** Add File: a\n+x\n *** Add File: hidden\n+y",
            "*** Update File: a\n-x\n \u00a0*** Delete File: hidden",
            "*** Add File: secret\u00a0\n+x",
            "*** Add File: ~/a\n+x",
            "*** Environment ID: other\n*** Add File: a\n+x",
            "*** Add File: a\n+x\n*** End Patch\n*** Add File: b\n+x",
            "*** Update File: a\n@@\n+nowhere")) {
      assertThatThrownBy(() -> Patches.calls(enclosed(body)), "%s", body)
          .isInstanceOf(Failure.class);
    }
  }

  /** Each number picks what happens to one line, and the words that it has. */
  @Property(tries = 30, seed = "4")
  void theEditsLeaveAFileAsCodexItselfDoes(
      @ForAll @Size(max = 12) List<@IntRange(max = 39) Integer> choices) throws Exception {
    var before = new StringBuilder("top\n");
    var patch = new StringBuilder("*** Update File: file\n@@\n-top\n+head\n");
    for (int line = 0; line < choices.size(); line++) {
      String text = TEXTS.get(choices.get(line) / 5);
      String numbered = "[" + line + "]" + text;
      String part =
          switch (choices.get(line) % 5) {
            case 0 -> "@@\n-" + numbered;
            case 1 -> "@@\n " + numbered + "\n+" + text;
            case 2 -> "+" + text + "\n-" + numbered;
            case 3 -> "-" + numbered;
            default -> " " + numbered;
          };
      patch.append(part).append('\n');
      before.append(numbered).append('\n');
    }
    before.append("bottom\n");
    String whole = enclosed(patch.substring(0, patch.length() - 1));

    String edited = before.toString();
    for (ToolCall call : Patches.calls(whole)) {
      JsonNode edit = Json.MAPPER.readTree(call.arguments());
      assertThat(edited).containsOnlyOnce(edit.path("old_text").asString());
      edited = edited.replace(edit.path("old_text").asString(), edit.path("new_text").asString());
    }

    assertThat(edited).isEqualTo(patchedByCodex(before.toString(), whole));
  }

  private static String patchedByCodex(String content, String patch) throws Exception {
    Path directory = Files.createTempDirectory("patched");
    try {
      Path file = Files.writeString(directory.resolve("file"), content);
      var command = new ProcessBuilder(codex().toString(), "--codex-run-as-apply-patch", patch);
      command.environment().clear();
      command.environment().put("HOME", directory.toString());
      assertThat(command.directory(directory.toFile()).start().waitFor()).as(patch).isZero();
      return Files.readString(file);
    } finally {
      MoreFiles.deleteRecursively(directory);
    }
  }

  private static Path codex() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(System.getenv("REEVE_TEST_PEERS"), "@openai"))) {
      return files.filter(file -> file.endsWith("bin/codex")).findAny().orElseThrow();
    }
  }

  private static String enclosed(String body) {
    return "*** Begin Patch\n" + body + "\n*** End Patch";
  }
}
