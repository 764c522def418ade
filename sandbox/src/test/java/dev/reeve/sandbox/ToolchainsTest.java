package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Timeout(60)
@Execution(ExecutionMode.SAME_THREAD)
class ToolchainsTest {
  private static final String PROGRAM =
      """
      cd ~
      program() { mkdir -p "${1%/*}"; printf '#!/bin/sh\\n%s\\n' "$2" > "$1"; chmod +x "$1"; }
      data() { mkdir -p "${1%/*}"; echo "$2" > "$1"; }
      """;

  private Machine machine;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    machine = new Machine(root);
  }

  @Test
  void toolchainsUnderTheHomeWorkAndTheLoginsBesideThemStayHidden() throws Exception {
    machine.prepare(
        PROGRAM
            + """
            N=.nvm/versions/node/v24
            mkdir -p $N/include/node $N/bin .local/bin conda/conda-meta
            program $N/lib/node_modules/npm/cli.js 'echo npm'; ln -s ../lib/node_modules/npm/cli.js $N/bin/npm
            program .pyenv/shims/python "exec $HOME/.pyenv/versions/3/bin/python"
            program .pyenv/versions/3/bin/python 'echo python'
            program .cargo/bin/rustup 'cat $RUSTUP_HOME/settings.toml'; ln -s rustup .cargo/bin/cargo
            data .rustup/settings.toml cargo
            M=.sdkman/candidates/maven
            program $M/3.9/bin/mvn 'cat $(dirname $0)/../boot/jar'; data $M/3.9/boot/jar mvn; ln -s 3.9 $M/current
            program conda/condabin/conda "cat $HOME/conda/pkgs/name"; data conda/pkgs/name conda
            program .asdf/shims/ruby 'cat $ASDF_DATA_DIR/installs/ruby /.tool-versions'
            data .asdf/installs/ruby ruby; data ./.tool-versions 3.4
            V=.local/share/pipx/venvs/black
            program $V/bin/black "cat $HOME/$V/lib/name"; data $V/lib/name black; data $V/pyvenv.cfg ''
            ln -s ~/$V/bin/black .local/bin/black
            program jdk/bin/java 'cat $JAVA_HOME/conf/name'; data jdk/conf/name java; data jdk/lib/jvm.cfg ''
            program .fly/bin/fly 'echo fly'
            for login in .cargo/credentials.toml .local/share/keyrings/login ./.npmrc .ssh/id .fly/config.yml \\
              $N/etc/npmrc conda/.condarc $M/3.9/conf/settings.xml; do data $login secret; done
            ln -s ~/.ssh/id .local/bin/key
            """);
    onPath(
        ".nvm/versions/node/v24/bin",
        ".pyenv/shims",
        ".cargo/bin",
        ".sdkman/candidates/maven/current/bin",
        "conda/condabin",
        ".asdf/shims",
        ".local/bin",
        ".fly/bin");
    machine.environment.put("JAVA_HOME", machine.userHome + "/jdk");

    assertThat(
            machine.succeeds(
                "npm; python; cargo; mvn; conda; ruby; black; $JAVA_HOME/bin/java; fly"))
        .isEqualTo("npm\npython\ncargo\nmvn\nconda\nruby\n3.4\nblack\njava\nfly\n");
    machine.deniesOnlyInside("grep -Rs secret " + machine.userHome + " | grep .");
    machine.deniesOnlyInside("touch " + machine.userHome + "/.cargo/bin/new");
  }

  @Test
  void aCarelessPathExposesNothing() throws Exception {
    machine.prepare(
        PROGRAM
            + "data ./notes secret; data .ssh/id secret; data docs/a secret; ln -s docs bin; data '%s/bin/token' secret"
                .formatted(machine.reeveHome));
    onPath("", "..", ".ssh", "bin", machine.reeveHome + "/bin", "/", "/tmp", "/etc");
    machine.environment.merge("PATH", ":.:~::~/", String::concat);

    machine.deniesOnlyInside("grep -rs secret " + machine.userHome + " | grep .");
    machine.deniesOnlyInside("test -e /etc/shadow");
  }

  @Test
  void linksInTheWorkspacesOwnBinBringNothingIn() throws Exception {
    machine.prepare(
        PROGRAM
            + """
            program private/deploy 'echo secret'; program project/bin/own 'echo own'
            ln -s ~/private/deploy project/bin/planted\
            """);
    onPath("project/bin");

    assertThat(machine.succeeds("own; touch bin/new")).isEqualTo("own\n");
    machine.deniesOnlyInside("cat bin/planted");
  }

  @Test
  void aHiddenDirectoryIsNotShownForBeingOnThePath() throws Exception {
    machine.prepare(PROGRAM + "program other/bin/planted true");
    machine.hidden.add(machine.userHome.resolve("other"));
    onPath("other/bin");

    machine.deniesOnlyInside("command -v planted");
  }

  @Test
  void reevesToolsComeLast() throws Exception {
    machine.environment.put("PATH", Machine.TOOLS + "/bin:/usr/bin");

    assertThat(machine.succeeds("rg --version > /dev/null; echo $PATH"))
        .isEqualTo("/usr/bin:/bin:" + Machine.TOOLS + "/bin\n");
  }

  private void onPath(String... entries) {
    for (String entry : entries) {
      machine.environment.merge(
          "PATH", machine.userHome.resolve(entry).toString(), (path, first) -> first + ":" + path);
    }
  }
}
