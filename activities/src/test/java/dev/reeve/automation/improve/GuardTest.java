package dev.reeve.automation.improve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("improvement")
class GuardTest {
  private static final Path TOOLS = Path.of(System.getenv("REEVE_TOOLS"), "bin");

  @TempDir Path brain;

  @BeforeEach
  void startABrain() throws Exception {
    run(
        """
        git init -q -b main; mkdir -p constitution/{Evaluation,Improvement} roles scenarios shared
        echo rubric > constitution/Evaluation/rubric.md; echo rules > constitution/Improvement/i.md
        printf -- '---\\ntools: [shell]\\n---\\nWork.\\n' > roles/default.md
        printf -- '---\\ntools: []\\n---\\nTalk.\\n' | tee roles/narrow.md > shared/linked.md
        ln -s ../shared/linked.md roles/linked.md
        echo 'steps: {a: {prompt: Go, role: narrow}, b: {needs: a, run: make test}}' > scenarios/s.yaml
        git add -A; git commit -qm base; git checkout -qb change
        """);
  }

  @Test
  void namesThatAListOfPathsWouldHideAreFound() throws Exception {
    assertThat(
            refused(
                """
                git mv constitution/Evaluation/rubric.md moved.md
                mkdir -p 'constitution/Evaluation/plan b' CONSTITUTION/evaluation
                echo x > 'constitution/Evaluation/plan b/n.md'
                echo x > constitution/Evaluation/$'\\xc3\\xa9\\nx.md'
                echo x > CONSTITUTION/evaluation/y.md
                mkdir constitution/$'Evalu\\xe2\\x80\\x8cation'; echo x > constitution/$'Evalu\\xe2\\x80\\x8cation/z'
                chmod +x constitution/Improvement/i.md
                for i in $(seq 3100); do echo $i > a$i; done
                """))
        .containsExactlyInAnyOrder(
            "constitution/Evaluation/rubric.md",
            "constitution/Evaluation/plan b/n.md",
            "constitution/Evaluation/é\nx.md",
            "CONSTITUTION/evaluation/y.md",
            "constitution/Evalu\u200cation/z",
            "constitution/Improvement/i.md");
  }

  @Test
  void linksSubmodulesAndGitsOwnFilesAreRefused() throws Exception {
    assertThat(
            refused(
                """
                ln -s constitution/Evaluation door; echo '* -diff' > shared/.gitattributes
                printf '[submodule "m"]\\npath = module\\nignore = all\\n' > .gitmodules
                git init -q module; git -C module commit -q --allow-empty -m x
                mkdir .github; echo x > .github/ci.yml; echo more >> shared/linked.md
                git update-index --add --cacheinfo 160000,$(git -C module rev-parse HEAD),module
                """))
        .containsExactlyInAnyOrder(
            "door",
            "shared/.gitattributes",
            ".gitmodules",
            "module",
            ".github/ci.yml",
            "shared/linked.md");
  }

  @Test
  void aProtectedDirectoryOrItsParentCannotBecomeAFile() throws Exception {
    assertThat(refused("rm -r constitution/Evaluation; echo x > constitution/Evaluation"))
        .contains("constitution/Evaluation");
    assertThat(refused("rm -r constitution; echo x > constitution")).contains("constitution");
  }

  @Test
  void aReplacedCommitIsJudgedAsItIs() throws Exception {
    var _ = refused("echo x > constitution/Evaluation/rubric.md");
    run("git replace change main");

    assertThat(guard().check("main", "change").findings()).hasSize(1);
  }

  @Test
  void authorityCannotGrowThroughANewRoleADeletionOrAScenario() throws Exception {
    assertThat(
            refused(
                """
                printf -- '---\\ntools: [shell]\\nprofile: autonomous\\n---\\nX\\n' | iconv -t UTF-16 > roles/wide.md
                printf -- '---\\ntools: [shell\\n---\\nX\\n' > roles/broken.md
                rm roles/narrow.md; echo Work. > roles/default.md
                sed -i 's/make test/true/' scenarios/s.yaml
                echo '{prompt: Go, triggers: {t: {every: 1m}}}' > scenarios/timer.yaml
                """))
        .containsExactlyInAnyOrder(
            "roles/wide.md",
            "roles/broken.md",
            "roles/narrow.md",
            "roles/default.md",
            "scenarios/s.yaml",
            "scenarios/timer.yaml");
  }

  @Test
  void harmlessChangesPassWhateverTheBaseHasDoneSince() throws Exception {
    run(
        "git checkout -q main; echo new > constitution/Evaluation/rubric.md; git commit -qam own; git checkout -q change");

    assertThat(
            refused(
                """
                mkdir -p constitution/Evaluation-notes skills/s; echo x > constitution/Evaluation-notes/a.md
                echo x > constitution/values.md; echo x > skills/s/SKILL.md; echo p > skills/s/.projects
                echo Carefully. >> roles/default.md; cp roles/narrow.md roles/another.md
                sed -i 's/Go/Go on/' scenarios/s.yaml
                """))
        .isEmpty();
  }

  @Test
  void anOldStartingPointBringsNoOldAuthority() throws Exception {
    run(
        """
        git checkout -q main; cp roles/narrow.md roles/default.md; ln -s ../late.md roles/late.md
        git add -A; git commit -qm tighten; git checkout -q change
        """);

    assertThat(refused("cp roles/default.md roles/old.md; echo X > late.md"))
        .containsExactlyInAnyOrder("roles/old.md", "late.md");
  }

  @Test
  void whatCannotBeComparedFails() throws Exception {
    run("git checkout -q --orphan stranger; git commit -qm other");

    for (String head : List.of("stranger", "missing", "--output=x")) {
      assertThatThrownBy(() -> guard().check("main", head)).isInstanceOf(Failure.class);
    }
  }

  private List<String> refused(String change) throws Exception {
    run(change + "\ngit add -A; git commit -qm change");
    return guard().check("main", "change").findings().stream().map(Guard.Finding::path).toList();
  }

  private Guard guard() {
    return new Guard(TOOLS.resolve("git"), brain.resolve("roles"));
  }

  private void run(String script) throws IOException, InterruptedException {
    String prologue =
        "export PATH=$0:/usr/bin:/bin GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=t GIT_CONFIG_NOSYSTEM=1\n";
    var shell = new ProcessBuilder("/bin/bash", "-ec", prologue + script, TOOLS.toString());
    shell.environment().clear();
    Process process = shell.directory(brain.toFile()).redirectErrorStream(true).start();
    String output = process.inputReader().readAllAsString();
    assertThat(process.waitFor()).as(output).isZero();
  }
}
