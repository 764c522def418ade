package dev.reeve.e2e.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Has the checkout that REEVE_RELEASE names fill a home, and keeps that for {@link
 * ReleasedHomesTest}. {@code ./dev record-home} runs it.
 */
class HomeRecorder {
  @Test
  void record() throws IOException, InterruptedException {
    Path release = Path.of(System.getenv("REEVE_RELEASE")).toRealPath();
    try (var reeve = new Reeve()) {
      String commit =
          reeve
              .machine()
              .run("git", "-C", release.toString(), "rev-parse", "--short=7", "HEAD")
              .expect(0);
      Path recording = FixedHome.RECORDINGS.resolve(commit.strip() + ".tar.zst");
      assertThat(recording).as("A recording is never replaced").doesNotExist();
      var home = new FixedHome(reeve);
      Errands.install(reeve);
      // A release has the tools that it was made with.
      List<String> up =
          FixedHome.inside("env", "--unset=REEVE_TOOLS", release.resolve("reeve").toString(), "up");
      try (Command server = reeve.machine().start(up)) {
        server.awaitOutput("is up on");
        fill(home, server);
      }
      try (var database = home.database()) {
        database.dump(home.dump());
      }
      pack(home, recording, release);
    }
  }

  private static void fill(FixedHome home, Command server) throws IOException {
    Reeve reeve = home.reeve();
    reeve.api().post("/secrets", Map.of("name", "SHOP_TOKEN", "value", "dummy-shop-token"));
    assertThat(reeve.api().list("/secrets")).hasSize(1);

    Session finished = Errands.session(reeve, "finished");
    finished.park("$ touch notes.txt && echo 'milk' >> notes.txt && seq 10000").approve();
    finished.awaitAnswer(1);

    Errands.repository(reeve, reeve.machine().userHome().resolve("shop"));
    Session parked = Errands.session(reeve, "parked").in(FixedHome.USER.resolve("shop"));
    Card card = Errands.parkInWorktree(parked, "$ touch orders.txt && echo ordered >> orders.txt");
    parked.send("$ cat orders.txt && git show HEAD:prices.txt");

    var hold = new Hold();
    reeve.provider().named(Errands.ROLE, _ -> Reply.say("Half an answer").heldBy(hold));
    Errands.session(reeve, "interrupted").send("$ echo carried on");
    hold.awaitArrival();

    String listedCard =
        Base64.getEncoder().encodeToString(Json.write(card.id()).getBytes(ISO_8859_1));
    Wait.until(
        "the parked workflow to wait",
        () -> home.workflow(server, "show", parked.owner()).contains(listedCard));
    Files.writeString(
        reeve.machine().userHome().resolve("parked.json"),
        home.workflow(server, "show", parked.owner()));
  }

  private static void pack(FixedHome home, Path recording, Path release) throws IOException {
    Reeve reeve = home.reeve();
    Path draft = reeve.machine().newDirectory().resolve("home.tar.zst");
    home.tar(
        "--create",
        "--file=" + draft,
        "--owner=0",
        "--group=0",
        "--numeric-owner",
        "--sort=name",
        "--exclude=.reeve/logs",
        "--exclude=.reeve/run",
        "--exclude=.reeve/data/postgres",
        "--exclude=.reeve/data/redis",
        "--exclude=ports",
        "--exclude=*.sample",
        ".reeve",
        "shop",
        "parked.json",
        FixedHome.DUMP);
    Path plain = draft.resolveSibling("plain");
    reeve
        .machine()
        .run(
            "sh",
            "-c",
            "PATH=$0:$PATH; { zstdcat \"$1\" && pg_restore --file=- \"$2\"; } > \"$3\"",
            Launcher.tools().prefix().resolve("bin").toString(),
            draft.toString(),
            home.dump().toString(),
            plain.toString())
        .expect(0);
    String content = Files.readString(plain, ISO_8859_1);
    Stream.of(release, reeve.machine().userHome(), Path.of(System.getenv("HOME"), ".cache"))
        .map(Path::toString)
        .flatMap(path -> Stream.of(path, HexFormat.of().formatHex(path.getBytes(ISO_8859_1))))
        .forEach(path -> assertThat(content.indexOf(path)).as("where it has " + path).isNegative());
    Files.copy(
        draft, Files.createDirectories(FixedHome.RECORDINGS).resolve(recording.getFileName()));
  }
}
