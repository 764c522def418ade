package dev.reeve.agent.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTextTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aPipeThatTookThePlaceOfAFileOrADirectoryIsNotWaitedOn(@TempDir Path workspace)
      throws Exception {
    Path pipe = workspace.resolve("AGENTS.md");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    var files = new WorkspaceText(workspace);

    assertThatIOException().isThrownBy(() -> files.read("AGENTS.md", 10));
    assertThatIOException().isThrownBy(() -> files.list("AGENTS.md", 10));
    assertThat(FileSearch.in(pipe, _ -> true, _ -> true, 10).paths()).isEmpty();
  }
}
