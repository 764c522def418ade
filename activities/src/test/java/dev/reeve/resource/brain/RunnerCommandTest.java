package dev.reeve.resource.brain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class RunnerCommandTest {
  @Test
  void aCommandIsWordsOrAList() {
    assertThat(runner("runner: python3  -u a.py")).containsExactly("python3", "-u", "a.py");
    assertThat(runner("runner: [node, \"my loop.js\", 3]"))
        .containsExactly("node", "my loop.js", "3");
  }

  @Test
  void whatCouldNotRunIsRefusedWithItsLine() {
    assertThatThrownBy(() -> runner("runtime: native:ollama/a > runner:ollama/a"))
        .hasMessageContainingAll("test.md:2", "name the program");
    assertThatThrownBy(() -> runner("runner: node \"my loop.js\"")).hasMessageContaining("a list");
    assertThatThrownBy(() -> runner("runner: []")).hasMessageContaining("is empty");
  }

  private static List<String> runner(String setting) {
    return Roles.parse("---\n" + setting + "\n---\nWork.").runner();
  }
}
