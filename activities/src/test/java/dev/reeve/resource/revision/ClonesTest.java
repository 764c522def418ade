package dev.reeve.resource.revision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Workplace;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClonesTest {
  @TempDir Path root;

  @Test
  void aCloneNeverHoldsAnotherProjectsSkillAndProposesNothingAboutIt() throws Exception {
    String head =
        Shell.run(
            root,
            """
            git init -q -b main origin; cd origin; mkdir -p skills/{all,ours,theirs}
            for skill in all ours theirs; do echo $skill > skills/$skill/SKILL.md; done
            printf '\\xef\\xbb\\xbfshop # Ours.\\r\\n' > skills/ours/.projects; echo bank > skills/theirs/.projects
            git add .; git commit -qm Start; git rev-parse HEAD
            """);
    var clones = new Clones(new Repository(Shell.BIN.resolve("git"), root.resolve("origin")));
    Path home = root.resolve("home");
    var project = new Project("shop", root.toString(), Instant.EPOCH, head, false);
    var workplace = new Workplace("owner", project, home, home, home, home, home);

    Path first = clones.open(workplace, 1, head, true);
    assertThat(Shell.run(first, "cat skills/*/SKILL.md")).isEqualTo("all\nours");
    Shell.run(first, "echo shop > skills/theirs/.projects; echo better > skills/ours/SKILL.md");
    Path second = clones.open(workplace, 2, head, true);

    assertThat(Shell.run(second, "cat skills/*/SKILL.md")).isEqualTo("all\nbetter");
    assertThat(clones.work(second, "shop").tree().changed())
        .containsExactly("skills/ours/SKILL.md");
  }
}
