package dev.reeve.api;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.reeve.record.access.Level;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that a token below the operator's may ask for. A route that is not listed is the operator's,
 * as are those that read but also start a process, call out, or show how to sign in.
 */
final class RouteLevels {
  private static final Set<String> VIEWER =
      routes(
          """
          GET /me /status /metrics /audit /openapi.json /usage /budgets /pause /runtimes /hosts
          GET /sessions /sessions/{id} /sessions/{id}/events /sessions/{id}/journal
          GET /sessions/{id}/export /sessions/{id}/children /sessions/{id}/artifacts
          GET /sessions/{id}/changes /sessions/{id}/diff /artifacts/{id}
          GET /approvals /approvals/{id} /grants
          GET /scenarios /scenario-schema /runs /runs/{id} /runs/{id}/events /plans /plans/{id}
          GET /triggers /triggers/{scenario}/{name} /triggers/{scenario}/{name}/firings
          GET /projects /projects/{name} /roles /roles/{name} /skills
          GET /brain /brain/revisions /brain/diff /brain/writes
          GET /memories /knowledge /knowledge/note
          GET /benchmarks /scorecards /scorecards/{id} /improvements /improvements/{id}
          GET /marketplace/items /marketplace/items/{id} /marketplace/items/{id}/files
          GET /marketplace/installations /marketplace/installations/{id}
          POST /console/codes
          """);

  private static final Set<String> APPROVER =
      routes(
          """
          POST /approvals/{id}/decision /approvals/{id}/code
          DELETE /grants/{id}
          """);

  private RouteLevels() {}

  /** The pattern is the route's own, with its variables' names. */
  static Level of(String method, String pattern) {
    String route = (method.equals("HEAD") ? "GET" : method) + " " + pattern;
    return VIEWER.contains(route)
        ? Level.VIEWER
        : APPROVER.contains(route) ? Level.APPROVER : Level.OPERATOR;
  }

  private static Set<String> routes(String table) {
    return table
        .lines()
        .map(line -> line.split(" ", -1))
        .flatMap(words ->
            Stream.of(words).skip(1).map(path -> words[0] + " " + ApiConfiguration.V1 + path))
        .collect(toUnmodifiableSet());
  }
}
