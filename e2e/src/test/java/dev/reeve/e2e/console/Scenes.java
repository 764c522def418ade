package dev.reeve.e2e.console;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;

import dev.reeve.e2e.orchestration.Planning;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Provider;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Prepares what the browser's tests work on, and gathers its names for them. */
final class Scenes implements AutoCloseable {
  private static final String HOSTILE =
      """
      Some **bold** text. <script>document.title = 'taken'</script>

      <img src="ELSEWHERE/tag.png" onerror="alert(1)"> <iframe src="ELSEWHERE"></iframe> <style>* { display: none }</style>

      ![pixel](ELSEWHERE/pixel.png) [run](javascript:alert(1)) [data](data:text/html,x) [inside](#/approvals)
      [fine](ELSEWHERE/page) <svg onload="alert(1)"> <form action="ELSEWHERE"><input name="token"></form>
      """;

  final Map<String, String> names = new HashMap<>();
  private final Reeve reeve;
  private final Provider provider;
  private final Hold thinking = new Hold();

  Scenes(Reeve reeve) {
    this.reeve = reeve;
    provider = reeve.provider();
  }

  /** It waits on an edit. A command and a question follow. */
  Scenes worker() {
    Path shop = reeve.machine().newDirectory();
    reeve.machine().write(shop.resolve("tax.js"), "const RATE = 0.19;\n");
    var edit =
        Map.of("path", "tax.js", "old_text", "const RATE = 0.19;", "new_text", "const RATE = 0.2;");
    var question =
        Map.of("question", "Which release should carry it?", "choices", List.of("2.3.1", "2.4"));
    String padded =
        "git push --force origin %cmain%secho%cdone".formatted(0x202E, "\n".repeat(60), 0xA0);
    var script =
        provider.script(
            calls(Call.of("edit_file", edit)).saying("The rate is set in `tax.js`."),
            calls(Call.shell(padded)),
            calls(Call.of("ask_owner", question)),
            say("The rate is now **20%**.\n\n- Nothing was pushed.\n- It goes into 2.4."));
    Session worker = reeve.session(script, "profile: manual").in(shop);
    worker.park("Raise the sales tax to 20%");
    names.put("worker", worker.id());
    names.put("project", worker.project().orElseThrow());
    return this;
  }

  /** Its addresses lead to the scripted provider, which the browser must never ask. */
  Scenes hostileRole() {
    String files = "; printf 'PNG\\0\\377' >blob.bin; echo '<h1>Report</h1>' | tee page.html";
    var script =
        provider.script(prompt ->
            prompt.step() == 0
                ? calls(Call.shell("cd " + artifactsOf(prompt) + files))
                : say(HOSTILE.replace("ELSEWHERE", provider.url())));
    names.put("hostileRole", reeve.role("chat", script));
    names.put("elsewhere", provider.url());
    return this;
  }

  Scenes pairOfSessions() {
    String role = reeve.role("chat", provider.script(say("Hello.")));
    String word = unique("pair");
    reeve.session(role).complete("The first of " + word);
    reeve.session(role).complete("The second of " + word);
    names.put("pair", word);
    return this;
  }

  Scenes scenario(String triggers) {
    // First in a list that other tests lengthen.
    String name = unique("a-release");
    writeToBrain(
        "scenarios/" + name + ".yaml",
        """
        description: Build, review and publish a version.
        inputs:
          version: { type: string, default: "1.0" }
        steps:
          prepare: { set: { ready: true } }
          notes: { needs: prepare, set: { notes: none } }
          review: { needs: prepare, approval: "Ship ${{ inputs.version }}?" }
          publish: { needs: [notes, review], set: { published: true } }
        """
            + triggers);
    names.put("scenario", name);
    return this;
  }

  /** Its answer stops halfway, until the session is told to go on. */
  Scenes slowRole() {
    var script =
        provider.script(prompt ->
            prompt.text().contains("Go on")
                ? say("Resumed.")
                : say("Thinking it over, at some length.").heldBy(thinking));
    names.put("slowRole", reeve.role("chat", script));
    return this;
  }

  /** It falls back from a runtime that is limited, and spawns a child. */
  Scenes parent() {
    var limited = provider.inOrder(Reply.claudeLimit(Instant.now().plus(Duration.ofHours(3))));
    var spawn =
        Map.of(
            "task", "Count the files", "role", reeve.role("chat", provider.script(say("Three."))));
    provider.named(
        SharedReeve.PRICED_MODEL,
        prompt ->
            (prompt.step() == 0 ? calls(Call.of("spawn_child", spawn)) : say("There are three."))
                .using(120_000, 4_000, 0));
    String role = unique("lead");
    writeToBrain(
        "roles/" + role + ".md",
        "---\nruntime: native:claude/%s > native:chat/priced\nprofile: autonomous\n---\nLead.\n"
            .formatted(limited.name()));
    var parent = new Session(reeve.api(), unique("session"), role, Optional.empty());
    parent.send("How many files are there?");
    parent.awaitAnswer(1);
    names.putAll(Map.of("parent", parent.id(), "parentRole", role, "limited", limited.name()));
    return this;
  }

  Scenes plannerRole() {
    String worker = reeve.role("chat", provider.script(say("Done.")));
    names.put(
        "plannerRole",
        reeve.role("chat", provider.script(prompt -> Planning.good(prompt, worker))));
    return this;
  }

  Scenes brain() {
    String skill = unique("notes");
    writeToBrain(
        "skills/" + skill + "/SKILL.md",
        "---\ndescription: Writes release notes.\n---\nRead the commits.\n");
    writeToBrain("knowledge/deploys.md", "# How we deploy\n\nNever on a Friday.\n");
    names.put("skill", skill);
    return this;
  }

  private static String artifactsOf(Prompt prompt) {
    return Pattern.compile("/\\S+/artifacts")
        .matcher(prompt.system())
        .results()
        .findFirst()
        .orElseThrow()
        .group();
  }

  private void writeToBrain(String file, String content) {
    reeve.machine().write(reeve.home().resolve("brain").resolve(file), content);
  }

  @Override
  public void close() {
    thinking.release();
  }
}
