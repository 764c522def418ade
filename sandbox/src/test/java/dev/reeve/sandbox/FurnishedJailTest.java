package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

/** Extra mounts and hidden paths, in real jails. */
@Timeout(60)
@Conformance
class FurnishedJailTest {
  @Parameter Kind kind;
  private Machine machine;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    machine = new Machine(root, kind);
  }

  @Test
  void hiddenPathsOfTheWorkspaceAreEmptyAndStayWhereTheyAre() throws Exception {
    machine.prepare(
        "git init -q; mkdir -p a/b keys; for f in .env a/b/.env keys/id; do echo secret > $f; done");
    hide(".env", "a/b/.env", "keys", "keys/id");

    assertThat(machine.succeeds("cat .env a/b/.env; ls -A keys; echo new > a/b/other")).isEmpty();
    machine.denies(
        "echo x > .env",
        "chmod +w .env",
        "rm .env",
        "mv .env moved",
        "touch new; mv new .env",
        "ln .env linked",
        "touch keys/new",
        "mv keys moved",
        "mv a moved",
        "mv -T a/b a/moved",
        "rm -rf a");
    assertThat(machine.outside("cat .env a/b/.env keys/id").output())
        .isEqualTo("secret\n".repeat(3));
  }

  @Test
  void aHiddenPathThatIsGoneOrALinkFailsNothingAndCreatesNothing() throws Exception {
    machine.prepare(
        """
        echo secret > real; echo shown > other; ln -s real linked; ln -s nowhere dangling
        ln -s loop loop; ln -s /usr/bin system; ln -s . here; ln -s /bin/bash shell\
        """);
    hide("gone", "gone-too/.env", "linked", "dangling", "loop", "system", "here", "shell");
    String before = machine.outside("ls -A").output();

    assertThat(machine.succeeds("cat linked other; bash -c true")).isEqualTo("shown\n");
    assertThat(machine.outside("ls -A").output()).isEqualTo(before);
  }

  private void hide(String... names) {
    Stream.of(names).map(machine.workspace::resolve).forEach(machine.hidden::add);
  }
}
