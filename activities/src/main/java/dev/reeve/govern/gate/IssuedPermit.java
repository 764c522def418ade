package dev.reeve.govern.gate;

import dev.reeve.govern.policy.Policy;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.journal.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** A permit, and the verdicts on the connections that its process opens. */
final class IssuedPermit implements Permit {
  private static final int MOST_DESTINATIONS = 1_000;

  private final Policy policy;
  private final Caller caller;
  private final Gate.Request request;
  private final Verdict verdict;
  private final Map<Action.Connection, Verdict> judged = new HashMap<>();

  IssuedPermit(Policy policy, Caller caller, Gate.Request request, Verdict verdict) {
    this.policy = policy;
    this.caller = caller;
    this.request = request;
    this.verdict = verdict;
  }

  @Override
  public Action action() {
    return request.action();
  }

  @Override
  public synchronized Verdict connect(String host, int port) {
    var connection = new Action.Connection(action().tool(), host, port);
    if (judged.size() >= MOST_DESTINATIONS && !judged.containsKey(connection)) {
      return Verdict.deny(
          Verdict.Source.ENVELOPE,
          "One command may reach at most " + MOST_DESTINATIONS + " destinations.");
    }
    try {
      Verdict known = judged.get(connection);
      if (known == null) {
        known = judge(connection);
        caller.journal().append(new Event.ConnectionJudged(request.call(), host, port, known));
        caller.journal().commit();
        judged.put(connection, known);
      }
      return known;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Verdict.deny(Verdict.Source.UNCERTAINTY, "The command is ending.");
    }
  }

  /** A running process cannot park, so a person must already have seen the host on its card. */
  private Verdict judge(Action.Connection connection) throws InterruptedException {
    Verdict asked = policy.judge(caller.subject(), connection);
    if (asked.effect() != Verdict.Effect.ASK) {
      return asked;
    }
    boolean approved =
        verdict.source() == Verdict.Source.APPROVAL || verdict.source() == Verdict.Source.GRANT;
    return approved && names(action().subject(), connection.host())
        ? Verdict.allow(verdict.source(), "A person approved this command, which names the host.")
        : Verdict.deny(
            asked.source(),
            asked.reason()
                + " Name the host in the command itself, so that a person can be asked first.");
  }

  private static boolean names(String text, String host) {
    return Pattern.compile(
            "(?<![\\w.-])" + Pattern.quote(host) + "(?![\\w.-])", Pattern.CASE_INSENSITIVE)
        .matcher(text)
        .find();
  }
}
