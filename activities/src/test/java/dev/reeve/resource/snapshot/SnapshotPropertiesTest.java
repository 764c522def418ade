package dev.reeve.resource.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class SnapshotPropertiesTest {
  /** As bash spells them. The last two are not UTF-8, and would decode alike. */
  private static final List<String> NAMES =
      List.of(
          "a", "a.b", "build", "'x y'", "-r", "é", "$'l\\nf'", "'\"\\'", "$'\\xff'", "$'\\xfe'");

  private static final List<String> EDITS =
      List.of(
          "mkdir -p $P",
          "make; echo $RANDOM > $P",
          "make; seq 30 | sed $((RANDOM % 30 + 1))d > $P",
          "make; printf 'no end\\r\\n%s' $RANDOM > $P",
          "make; printf '\\0%s' $(seq $((RANDOM % 90))) > $P",
          "make; : > $P",
          "make; ln -s nowhere$RANDOM $P",
          "rm -rf $P",
          "[[ -L $P ]] || chmod 750 $P",
          "[[ -L $P ]] || chmod 555 $P");

  @Property(tries = 15, seed = "3", shrinking = ShrinkingMode.OFF)
  void undoGivesBackAnyTreeExactlyAndRevertAnyWreck(@ForAll long seed) throws Exception {
    var random = new Random(seed);
    try (var bench = new Workbench()) {
      bench.run(edits(random));
      String original = bench.listing();
      bench.turn(edits(random));
      bench.turn(edits(random));
      String wrecked = bench.listing();

      bench.undo(1, false);
      assertThat(bench.listing()).isEqualTo(original);

      var _ = bench.session.revert(() -> {});
      assertThat(bench.listing()).isEqualTo(wrecked);
    }
  }

  @Property(tries = 15, seed = "4", shrinking = ShrinkingMode.OFF)
  void gitAppliesTheDiffOfAnyTwoTrees(@ForAll long seed) throws Exception {
    var random = new Random(seed);
    try (var bench = new Workbench()) {
      bench.run(edits(random) + "chmod -R u+w .; cp -a . ../copy");
      bench.turn(edits(random));
      try (OutputStream out = Files.newOutputStream(bench.root.resolve("patch"))) {
        var _ =
            bench.session.patch(
                null,
                patch -> {
                  patch.write(out, true);
                  return patch;
                });
      }

      String tree = "git init -q; git add -A; git ls-files -s";
      assertThat(
              bench.run(
                  "cd ../copy; find . -mindepth 1 -type d -empty -delete; git apply --allow-empty --whitespace=nowarn ../patch;"
                      + tree))
          .isEqualTo(bench.run("chmod u+w .;" + tree));
    }
  }

  private static String edits(Random random) {
    var script = new StringBuilder("RANDOM=" + random.nextInt(30_000) + "\n");
    script.append("make() { rm -rf \"$P\"; mkdir -p \"${P%/*}\"; }\n");
    for (int i = 0; i < 12; i++) {
      script.append("P=.");
      for (int depth = random.nextInt(3); depth >= 0; depth--) {
        script.append('/').append(NAMES.get(random.nextInt(NAMES.size())));
      }
      String edit = EDITS.get(random.nextInt(EDITS.size())).replace("$P", "\"$P\"");
      script.append("; { ").append(edit).append("; } 2>/dev/null || true\n");
    }
    return script.toString();
  }
}
