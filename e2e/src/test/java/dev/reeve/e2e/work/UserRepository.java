package dev.reeve.e2e.work;

import dev.reeve.e2e.rig.Reeve;
import java.nio.file.Path;

/** A repository with one commit, in which the user runs commands outside any jail. */
public record UserRepository(Reeve reeve, Path path) {
  public static UserRepository create(Reeve reeve) {
    var repository = new UserRepository(reeve, reeve.machine().newDirectory());
    repository.run(
        """
        git init -q -b main; git config user.name Tester; git config user.email tester@example.org
        mkdir src; echo one > src/a.txt; echo two > b.txt; printf '.env\\n*.log\\n' > .gitignore
        git add .; git commit -qm first
        """);
    return repository;
  }

  public String run(String script) {
    String prologue = "PATH=$REEVE_TOOLS/bin:$PATH; cd \"$0\"\n";
    return reeve
        .machine()
        .run("/bin/bash", "-ec", prologue + script, path.toString())
        .expect(0)
        .strip();
  }
}
