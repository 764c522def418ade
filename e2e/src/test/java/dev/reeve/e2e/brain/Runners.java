package dev.reeve.e2e.brain;

import static dev.reeve.e2e.base.Names.unique;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.util.Base64;
import java.util.List;

/** Sessions on the shipped runner, and on scripted ones whose answer is all that they were sent. */
final class Runners {
  private static final String FUNCTIONS =
      """
      send() { printf '{"protocol":"reeve-runner-jsonl","version":1,"message":%s}\\n' "$1"; }
      post() { send '{"kind":"runner.request","id":"'$((++id))'","revision":"'$revision'","request":'"$1}"; }
      hear() { IFS= read -r line || exit; printf '%s\\n' "$line" >> seen; }
      reply() { hear; until [[ $line == *'"kind":"kernel.reply"'* ]]; do hear; done; }
      ask() { post "$1"; reply; }
      start() { hear; [[ $line =~ '"revision":"'([^\\"]+) ]]; revision=${BASH_REMATCH[1]}; }
      ready() { start; send '{"kind":"runner.ready","revision":"'$revision'"}'; }
      boot() { ready; ask '{"kind":"context.bootstrap"}'; }
      run() { ask '{"kind":"process.start","command":"'"$1"'"}'; }
      calls() { grep -o '"callId":"[0-9.]*"' <<<"$line"; }
      """;
  private static final String REPORT =
      """
      ask '{"kind":"session.complete","text":"'$(base64 -w0 seen)'"}'
      """;

  private Runners() {}

  static String runtime(Script model) {
    return "runner:chat/" + model.name();
  }

  static Session example(Reeve reeve, String runtime, String... settings) {
    return session(reeve, runtime, "bash /app/brain/runners/example.sh", settings);
  }

  /** The steps are bash, with the functions above. */
  static Session scripted(Reeve reeve, Script model, String steps, String... settings) {
    String file = "runners/" + unique("runner") + ".sh";
    write(reeve, file, steps);
    return session(reeve, runtime(model), "[bash, /app/brain/" + file + "]", settings);
  }

  static void write(Reeve reeve, String file, String steps) {
    reeve.machine().write(reeve.home().resolve("brain/" + file), FUNCTIONS + steps + "\n" + REPORT);
  }

  static Session session(Reeve reeve, String runtime, String runner, String... settings) {
    String role = unique("role");
    reeve
        .machine()
        .write(
            reeve.roleFile(role),
            "---\nruntime: %s\nrunner: %s\nmcp: [tracker]\n%s\n---\nYou are under test.\n"
                .formatted(runtime, runner, String.join("\n", settings)));
    return reeve.session(role);
  }

  /** The messages that a scripted runner was sent, from its answer. */
  static List<Json> messages(String answer) {
    List<Json> lines =
        new String(Base64.getDecoder().decode(answer), UTF_8).lines().map(Json::parse).toList();
    assertThat(lines)
        .allMatch(line -> line.text("protocol").equals("reeve-runner-jsonl"))
        .allMatch(line -> line.number("version") == 1);
    return lines.stream().map(line -> line.at("message")).toList();
  }

  static List<Json> replies(String answer) {
    return messages(answer).stream()
        .filter(it -> it.has("reply"))
        .map(it -> it.at("reply"))
        .toList();
  }

  /** Each reply's kind, with its code or status. */
  static List<String> outline(List<Json> replies) {
    return replies.stream()
        .map(reply ->
            reply.has("code")
                ? reply.text("code")
                : reply.text("kind") + (reply.has("status") ? " " + reply.text("status") : ""))
        .toList();
  }
}
