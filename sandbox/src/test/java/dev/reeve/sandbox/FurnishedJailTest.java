package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Extra mounts and hidden paths, in real jails. */
@Timeout(60)
class FurnishedJailTest {
  private Machine machine;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    machine = new Machine(root);
  }

  @Test
  void hiddenPathsOfTheWorkspaceAreEmptyAndStayWhereTheyAre() throws Exception {
    machine.prepare(
        "git init -q; mkdir -p a/b keys; for f in .env a/b/.env keys/id; do echo secret > $f; done");
    hide(".env", "a/b/.env", "keys", "keys/id");

    assertThat(machine.succeeds("cat .env a/b/.env; ls -A keys; echo new > a/b/other")).isEmpty();
    for (String change :
        List.of(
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
            "rm -rf a")) {
      assertThat(machine.inside(change).code()).as(change).isNotIn(0, 127);
    }
    assertThat(machine.outside("cat .env a/b/.env keys/id").output())
        .isEqualTo("secret\n".repeat(3));
  }

  @Test
  void aHiddenPathThatIsGoneOrALinkFailsNothingAndCreatesNothing() throws Exception {
    machine.prepare(
        """
        echo secret > real; echo shown > other; ln -s real linked; ln -s nowhere dangling
        ln -s loop loop; ln -s /usr/bin system; ln -s . here; ln -s /bin/bash shell""");
    hide("gone", "gone-too/.env", "linked", "dangling", "loop", "system", "here", "shell");
    String before = machine.outside("ls -A").output();

    assertThat(machine.succeeds("cat linked other; bash -c true")).isEqualTo("shown\n");
    assertThat(machine.outside("ls -A").output()).isEqualTo(before);
  }

  @Test
  void partsOfReevesHomeCanBeMountedAnywhere() throws Exception {
    Path cache = Files.createDirectories(machine.reeveHome.resolve("caches/app"));
    Path made = Files.writeString(machine.reeveHome.resolve("made"), "made\n");
    Files.writeString(machine.reeveHome.resolve("token"), "secret");
    machine.mounts.add(Mount.writable(cache));
    Path settings = machine.reeveHome.resolve("session/home/.m2/settings.xml");
    Stream.of(settings, Path.of("/etc/ssl/certs/ca-certificates.crt"), Path.of("/etc/os-release"))
        .forEach(target -> machine.mounts.add(new Mount(made, target, false)));

    assertThat(
            machine.succeeds(
                """
                cat ~/.m2/settings.xml /etc/ssl/certs/ca-certificates.crt /etc/os-release
                cd '%s'; echo kept > file; ls ../.."""
                    .formatted(cache)))
        .isEqualTo("made\nmade\nmade\ncaches\nsession\n");
    assertThat(cache.resolve("file")).hasContent("kept");
  }

  @Test
  void aMountThatWasLedAstrayIsFoundOut() {
    String workspace = "1 0 0:1 / / ro -\n2 1 8:1 /me/my\\040app /me/my\\040app rw -\n";
    Path git = Path.of("/me/my app/.git");

    new MountCheck(workspace + "3 2 8:1 /me/my\\040app/.git /me/my\\040app/.git rw -")
        .require(git, true);
    for (String astray :
        List.of(
            "3 2 8:1 /me/.ssh /me/my\\040app/.git rw -",
            "3 2 8:2 /me/my\\040app/.git /me/my\\040app/.git rw -",
            "3 2 8:1 /me/my\\040app/.git /me/my\\040app/elsewhere rw -")) {
      assertThatThrownBy(() -> new MountCheck(workspace + astray).require(git, true))
          .hasMessageContaining("changed while the jail was built");
    }
  }

  private void hide(String... names) {
    Stream.of(names).map(machine.workspace::resolve).forEach(machine.hidden::add);
  }
}
