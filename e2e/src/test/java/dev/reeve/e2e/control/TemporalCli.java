package dev.reeve.e2e.control;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Machine;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.Tools;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The real {@code temporal} command. */
record TemporalCli(Machine machine, String address, String namespace) {
  Command.Exit run(String... arguments) {
    // It needs a name for a user whom the machine does not know.
    List<String> line = new ArrayList<>(List.of("env", "USER=tester"));
    line.add(Tools.from(System.getenv()).program("temporal").toString());
    line.addAll(List.of(arguments));
    line.addAll(List.of("--address", address, "--namespace", namespace));
    return machine.start(line).finish();
  }

  Command.Exit workflow(String verb, Session session, String... options) {
    return run(
        Stream.concat(
                Stream.of("workflow", verb, "--workflow-id", session.owner()), Stream.of(options))
            .toArray(String[]::new));
  }

  Json describe(Session session) {
    return workflow("describe", session, "--output", "json").json();
  }

  String runId(Session session) {
    return describe(session).text("workflowExecutionInfo/execution/runId");
  }

  /** The ids of the running workflows that match. */
  List<String> list(String query) {
    String running = "ExecutionStatus = 'Running' and " + query;
    return run("workflow", "list", "--query", running, "--output", "json")
        .json()
        .node()
        .valueStream()
        .map(run -> new Json(run).text("execution/workflowId"))
        .toList();
  }
}
