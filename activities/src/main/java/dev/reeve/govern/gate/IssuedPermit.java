package dev.reeve.govern.gate;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.journal.Event;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A permit, and the verdicts on the connections that its process opens. Each is journaled when it
 * changes.
 */
final class IssuedPermit implements Permit {
  private static final int MOST_DESTINATIONS = 1_000;

  private final HostGate hosts;
  private final Caller caller;
  private final Gate.Request request;
  private final Map<Action.Connection, Verdict> journaled = new ConcurrentHashMap<>();
  private final Map<Action.Connection, String> refusedAfterAll = new ConcurrentHashMap<>();

  IssuedPermit(HostGate hosts, Caller caller, Gate.Request request) {
    this.hosts = hosts;
    this.caller = caller;
    this.request = request;
  }

  @Override
  public Action action() {
    return request.action();
  }

  @Override
  public PermittedCall call() {
    return new PermittedCall(caller, request.call(), request.action());
  }

  @Override
  public Verdict connect(String host, int port) {
    return judge(host, port, "");
  }

  @Override
  public Verdict connectAt(String name, String address, int port) {
    return judge(address, port, name + " leads to this private address. ");
  }

  private Verdict judge(String host, int port, String background) {
    Action.Connection connection = connection(host, port);
    Verdict known = journaled.get(connection);
    // Only a person's silence can turn into something else.
    if (known != null && (known.effect() == Verdict.Effect.ALLOW || !known.isByPerson())) {
      return known;
    }
    if (known == null && journaled.size() >= MOST_DESTINATIONS) {
      return Verdict.deny(
          Verdict.Source.ENVELOPE,
          "One command may reach at most " + MOST_DESTINATIONS + " destinations.");
    }
    try {
      return journal(connection, hosts.judge(caller, connection, background));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Verdict.deny(Verdict.Source.UNCERTAINTY, "The command is ending.");
    }
  }

  @Override
  public void refused(String host, int port, String reason) {
    Action.Connection connection = connection(host, port);
    Verdict known = journaled.get(connection);
    boolean unsaid = known == null || known.effect() == Verdict.Effect.ALLOW;
    if (unsaid
        && refusedAfterAll.size() < MOST_DESTINATIONS
        && refusedAfterAll.putIfAbsent(connection, reason) == null) {
      caller
          .journal()
          .append(
              new Event.ConnectionJudged(
                  request.call(), host, port, Verdict.deny(Verdict.Source.PROXY, reason)));
    }
  }

  private synchronized Verdict journal(Action.Connection connection, Verdict verdict)
      throws InterruptedException {
    if (!verdict.equals(journaled.get(connection))) {
      caller
          .journal()
          .append(
              new Event.ConnectionJudged(
                  request.call(), connection.host(), connection.port(), verdict));
      caller.journal().commit();
      journaled.put(connection, verdict);
    }
    return verdict;
  }

  private Action.Connection connection(String host, int port) {
    return new Action.Connection(
        action().tool(), host, port, caller.subject().role().secretsFor(host, port));
  }
}
