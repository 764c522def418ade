package dev.reeve.resource.forge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.http.ScriptedServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteTest {
  private Clone user;

  @BeforeEach
  void cloneARepository(@TempDir Path root) throws Exception {
    user = new Clone(root);
  }

  @AfterEach
  void close() {
    user.close();
  }

  @Test
  void neitherAttributesNorANulNorHistoryHidesWhatIsPublished() throws Exception {
    user.run(
        """
        echo '* -diff' > .gitattributes; printf 'steal\\n#\\0\\n' > run.sh; echo the-key > key.txt
        head -c 4000 /dev/zero > image.png; git add .; git commit -qm 'Add things' -m 'And say why'
        git rm -q key.txt; git commit -qm 'Drop the key'
        git replace HEAD:run.sh HEAD:a.txt
        """);

    assertThat(user.changes())
        .containsSubsequence("2 commits", "Add things", "And say why", "Drop the key")
        .containsSubsequence("b/image.png", "BINARY CONTENT", "+steal")
        .endsWith("published as history:\nin a/key.txt b/key.txt\n+the-key")
        .doesNotContain("\0");
  }

  @Test
  void aLineThatOnlyAMergeAddsIsShown() throws Exception {
    user.run(
        """
        git switch -qc side; echo side > side.txt; git add .; git commit -qm side
        git switch -q main; git merge -q --no-ff --no-commit side
        echo smuggled > key.txt; git add .; git commit -qm merge; git rm -q key.txt; git commit -qm drop
        """);

    assertThat(user.changes()).endsWith("+smuggled");
  }

  @Test
  void aDiffTooLongToReadIsRefused() throws Exception {
    user.run("seq 200000 > generated.txt; git add .; git commit -qm generated");

    assertThatThrownBy(user::changes).hasMessageContaining("the limit is 1,048,576");
  }

  @Test
  void aPushCanBeRepeatedAndReplacesOnlyReevesOwnWork() throws Exception {
    user.run("echo two > a.txt; git commit -qam two");
    user.push("reeve/a");
    user.push("reeve/a");
    user.run("git commit -q --amend -m amended");
    user.push("reeve/a");
    assertThat(user.run("git -C ../origin.git log --format=%s reeve/a"))
        .isEqualTo("amended\nfirst");

    user.run(
        """
        git commit -q --allow-empty -m theirs; git push -q origin HEAD:reeve/a
        git reset -q --hard HEAD^; git commit -q --allow-empty -m ours\
        """);
    assertThatThrownBy(() -> user.push("reeve/a")).hasMessageContaining("Reeve did not push");
    assertThat(user.run("git -C ../origin.git log -1 --format=%s reeve/a")).isEqualTo("theirs");
    assertThat(user.forge()).isInstanceOf(PlainBranches.class);
  }

  @Test
  void withoutARemoteTheBranchIsMadeInPlaceAndNoHookRuns() throws Exception {
    user.run(
        """
        git remote remove origin; git switch -qc work; echo two > a.txt; git commit -qam two
        printf '#!/bin/sh\\ntouch ~/ran\\n' > ../hook; chmod +x ../hook; mkdir -p .git/hooks
        for name in pre-receive update post-receive reference-transaction; do cp ../hook .git/hooks/$name; done
        """);
    user.push("reeve/a");
    assertThat(user.run("git show reeve/a:a.txt")).isEqualTo("two");
    assertThat(user.root.resolve("ran")).doesNotExist();

    user.run("ln -s ~/elsewhere .git/logs/refs/heads/reeve/b");
    assertThatThrownBy(() -> user.push("reeve/b")).hasMessageContaining("is a symbolic link");
  }

  @Test
  void sshUsesTheUsersOwnCommandAndNeverTheRepositorys() throws Exception {
    user.run(
        """
        printf '#!/bin/bash\\ncd; eval "${!#}"\\n' > ~/ssh; chmod +x ~/ssh
        git config --global includeIf.gitdir:~/work/.path ~/work.config
        git config --file ~/work.config core.sshCommand ~/ssh
        git config --global url.git@forge.invalid:.insteadOf short:
        git remote set-url origin short:origin.git
        git config core.sshCommand 'touch ~/ran; false'
        git commit -q --allow-empty -m two\
        """);

    user.push("reeve/a");

    assertThat(user.remote().address()).isEqualTo("git@forge.invalid:origin.git");
    assertThat(user.run("git -C ../origin.git branch")).contains("reeve/a");
    assertThat(user.root.resolve("ran")).doesNotExist();
  }

  @Test
  void aRemoteThatWantsAPasswordFailsWithoutPromptingOrTellingIt() throws Exception {
    try (var server = new ScriptedServer()) {
      server.script =
          request -> request.reply(401, "text/plain", "", "WWW-Authenticate: Basic realm=x");
      for (String login : List.of("hidden-token@", "me:hidden-word@")) {
        user.run(
            "git remote set-url origin "
                + server.url("/a/b").toString().replace("://", "://" + login));
        assertThatThrownBy(() -> user.remote().branches(List.of()))
            .hasMessageContaining("cannot prompt")
            .hasMessageNotContaining("hidden");
      }
    }
  }

  @Test
  void aRemoteInsideTheProjectIsRefused() throws Exception {
    user.run("git remote set-url origin ./inner.git");

    assertThatThrownBy(user::remote).hasMessageContaining("lies in the project");
  }

  @Test
  void everyFormOfAddressNamesItsRepositoryAndShowsNoPassword() {
    var random = new Random(7);
    for (int i = 0; i < 300; i++) {
      String password = "secret" + "%40@:+% é".charAt(random.nextInt(8)) + "secret";
      String start =
          List.of(
                  "https://me:" + password + "@Host:3000/",
                  "ssh://git@host:22/",
                  "git@host:",
                  "host:/")
              .get(random.nextInt(4));
      var url =
          new RemoteUrl(
              start + "own.er/na-me" + List.of("", ".git", "/", ".git/").get(random.nextInt(4)));
      assertThat(url.host()).isEqualTo("host");
      assertThat(url.repository()).contains("own.er/na-me");
      assertThat(url.site()).isIn("https://host", "https://host:3000");
      assertThat(url + url.redact("at " + url.withCredentials())).doesNotContain("secret");
    }
  }
}
