package dev.reeve.agent.runner;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.RunnerLog;
import java.time.Duration;
import java.util.Optional;

/**
 * One process of a runner, from its start. Its requests are answered from the journal for as long
 * as that has replies, and only if they are the same requests.
 */
final class Dialogue {
  private static final int MOST_REQUESTS = 20_000;
  private static final long MOST_CHARACTERS = 64L << 20;
  private static final int MOST_A_SECOND = 1_000;

  private final Turn turn;
  private final Kernel kernel;
  private final Channel channel;
  private final RunnerLog log;
  private long secondBegan = System.nanoTime();
  private int servedThisSecond;

  Dialogue(Turn turn, Kernel kernel, Channel channel) {
    this.turn = turn;
    this.kernel = kernel;
    this.channel = channel;
    log = turn.journal().history().runnerLog();
  }

  Outcome run() throws ProtocolError, RunnerGone, InterruptedException {
    shakeHands();
    for (int index = 0; ; index++) {
      if (!(channel.next() instanceof Incoming.Request request)) {
        throw new ProtocolError("it sent runner.ready twice.");
      }
      String digest = request.digest();
      Optional<Outcome> end = divergence(index, request.kind(), digest);
      if (end.isEmpty() && index == log.size()) {
        end = serve(request, digest);
      }
      if (end.isPresent()) {
        return end.get();
      }
      Event.RunnerReplied replied = log.reply(index);
      for (String event : replied.events()) {
        channel.send(Envelopes.event(event));
      }
      channel.send(Envelopes.reply(request.id(), replied.reply()));
    }
  }

  private void shakeHands() throws ProtocolError, RunnerGone, InterruptedException {
    channel.send(
        Envelopes.line(
            Envelopes.of("kernel.start")
                .put("revision", kernel.revision())
                .put("owner", turn.journal().owner())
                .put("turn", turn.journal().turn())
                .put("role", turn.role().name())));
    if (!(channel.next() instanceof Incoming.Ready ready)) {
      throw new ProtocolError("its first message is not runner.ready.");
    }
    if (!ready.revision().equals(kernel.revision())) {
      throw new ProtocolError("runner.ready names another revision than kernel.start.");
    }
  }

  private Optional<Outcome> divergence(int index, String kind, String digest) {
    Optional<String> journaledKind =
        index < log.size()
            ? Optional.of(log.reply(index))
                .filter(before -> !before.digest().equals(digest))
                .map(Event.RunnerReplied::kind)
            : log.pending()
                .map(RunnerLog.At::event)
                .filter(before -> !before.digest().equals(digest))
                .map(Event.RunnerAsked::kind);
    return journaledKind.map(before ->
        new Outcome.Failed(
            "runner_diverged",
            ("The restarted runner's request %d was %s before, and is now %s. Given the same"
                    + " replies it must make the same requests: no clock, no random numbers,"
                    + " and no edit while a turn is open.")
                .formatted(index + 1, before, before.equals(kind) ? "another " + kind : kind)));
  }

  private Optional<Outcome> serve(Incoming.Request request, String digest)
      throws InterruptedException {
    if (log.size() == MOST_REQUESTS || log.characters() > MOST_CHARACTERS) {
      return Optional.of(
          new Outcome.Failed(
              "runner_limit",
              "A runner has %d requests a turn, and %d MiB for them and their replies."
                  .formatted(MOST_REQUESTS, MOST_CHARACTERS >> 20)));
    }
    pace();
    Optional<Outcome> end = kernel.serve(request, digest);
    if (end.isPresent() && request.kind().equals("session.complete")) {
      channel.post(Envelopes.reply(request.id(), "{\"kind\":\"session.completed\"}"));
    }
    return end;
  }

  private void pace() throws InterruptedException {
    if (++servedThisSecond > MOST_A_SECOND) {
      Thread.sleep(Duration.ofSeconds(1).minusNanos(System.nanoTime() - secondBegan));
      secondBegan = System.nanoTime();
      servedThisSecond = 1;
    }
  }
}
