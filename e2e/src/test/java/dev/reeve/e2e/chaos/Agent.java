package dev.reeve.e2e.chaos;

import static dev.reeve.e2e.base.Names.unique;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The scripted model and its tools. The model calls each effect that the conversation asks for and
 * holds no call of, and remembers nothing. So whatever Reeve forgets is done again, and counted.
 */
final class Agent {
  private static final String MODEL = "chaos";
  private static final String LOG = "effects";
  private static final int MOST_MILLIS = 500;

  private final Reeve reeve;
  private final Plan plan;
  private final String role;
  private final String straggler = unique("straggler");
  private final List<Path> workspaces = new ArrayList<>();
  private final AtomicInteger callsInFlight = new AtomicInteger();

  Agent(Reeve reeve, Plan plan) {
    this.reeve = reeve;
    this.plan = plan;
    reeve.tracker().duringCalls(this::work);
    role =
        reeve.role(
            "chat",
            forgetPrompts(),
            "profile: autonomous",
            "budget: { day: { calls: 100000000 } }",
            "rules: [{ tool: mcp__tracker__delete_issue, effect: ask }]");
  }

  String role() {
    return role;
  }

  Path newWorkspace() {
    workspaces.add(reeve.machine().newDirectory());
    reeve.machine().write(workspaces.getLast().resolve(LOG), "");
    return workspaces.getLast();
  }

  /** A script keeps every request, which a long run has no room for. */
  Script forgetPrompts() {
    return reeve.provider().named(MODEL, this::answer);
  }

  /** Logs the name, and leaves a process that only the end of its jail can end. */
  String command(String name) {
    return "echo %s >> %s; setsid bash -c 'while sleep 1; do :; done' %s &>/dev/null & sleep 0.3"
        .formatted(name, LOG, straggler);
  }

  /** Whether an effect has happened of which Reeve cannot know yet. */
  boolean isMidCall() {
    return callsInFlight.get() > 0;
  }

  /** What commands left behind, and the jails of the workspaces, even those that ran nothing. */
  List<ProcessHandle> stragglers() {
    return Stream.concat(Stream.of(straggler), workspaces.stream().map("--chdir\0%s\0"::formatted))
        .flatMap(text -> Proc.mentioning(text).stream())
        .toList();
  }

  /** How often each effect has happened by now, as the tools themselves tell. */
  Function<Effect, Integer> counts() {
    Map<String, Integer> logged =
        workspaces.stream()
            .flatMap(path -> Unchecked.get(() -> Files.readAllLines(path.resolve(LOG))).stream())
            .collect(Collectors.toMap(line -> line, _ -> 1, Integer::sum));
    return effect -> logged.getOrDefault(effect.name(), 0) + reeve.tracker().effects(effect.name());
  }

  private Reply answer(Prompt prompt) {
    List<Effect> left = new ArrayList<>(Effect.in(String.join(" ", prompt.userTexts())));
    for (Json message : prompt.body().list("messages")) {
      left.removeAll(Effect.in(message.list("tool_calls").toString()));
    }
    RandomGenerator dice = plan.dice(prompt.userTexts().getLast() + left);
    Call[] calls = left.stream().limit(dice.nextInt(1, 3)).map(this::call).toArray(Call[]::new);
    pause(dice);
    return Reply.calls(calls).saying("Very well.");
  }

  private void work(String title) {
    callsInFlight.incrementAndGet();
    pause(plan.dice(title));
    callsInFlight.decrementAndGet();
  }

  private Call call(Effect effect) {
    return effect.isCommand() ? Call.shell(command(effect.name())) : effect.toolCall();
  }

  /** Answers and calls take a while, so that faults land in the middle of them. */
  private static void pause(RandomGenerator dice) {
    LockSupport.parkNanos(MILLISECONDS.toNanos(dice.nextInt(MOST_MILLIS)));
  }
}
