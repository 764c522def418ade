package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.control.TemporalProxy.Visibility;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("control")
@ExtendWith(Deployment.Shared.class)
class ReconcilerTest {
  private static final String CHANGES = "(Start|Signal|Terminate|RequestCancel|Reset|Delete).*";
  private static final String DESCRIBE = "DescribeWorkflowExecution";

  /** At full size the sessions fill three pages, and each page costs two listings. */
  private static final int LISTINGS_IN_ROUND = Size.of(1, 6);

  @Test
  void aSpoiltListingTouchesNobodyAndOrphansAreRecoveredOnceItAnswers(Deployment deployment) {
    Reeve reeve = deployment.reeve;
    TemporalProxy proxy = deployment.proxy;
    TemporalCli temporal = deployment.temporal;
    String role = reeve.role("chat", filing(reeve, unique("issue")), "profile: manual");
    List<Session> healthy = Size.copies(10, 200, () -> reeve.session(role));
    healthy.forEach(session -> session.send("File it."));
    healthy.forEach(session -> session.awaitCard(1));
    String issue = unique("issue");
    Script script = filing(reeve, issue);
    Session lost = reeve.session(script, "profile: manual");
    Card kept = lost.park("File it.");
    Session ended = reeve.session(filing(reeve, unique("issue")), "profile: manual");
    Card withdrawn = ended.park("File it.");
    List<Json> before = healthy.stream().map(Session::show).toList();
    List<String> owners =
        Stream.concat(healthy.stream(), Stream.of(lost, ended)).map(Session::owner).toList();
    until("every workflow is listed", () -> temporal.list("WorkflowId != ''").containsAll(owners));
    // Only a session that has been quiet for a second is looked for.
    awaitRounds(proxy, 6);

    proxy.set(Visibility.STALE);
    awaitRounds(proxy, 1);
    int changes = proxy.count(CHANGES);
    temporal.workflow("terminate", ended).expect(0);
    temporal.workflow("delete", lost).expect(0);
    until("Temporal has lost it", () -> temporal.workflow("describe", lost).code() != 0);
    awaitRounds(proxy, 2);
    proxy.set(Visibility.FAILING);
    awaitRounds(proxy, 3);

    assertThat(proxy.count(CHANGES)).isEqualTo(changes);
    assertThat(withdrawn.status()).isEqualTo("pending");

    proxy.set(Visibility.SOUND);
    ended.awaitStopped(1);
    until("it runs again", () -> temporal.workflow("describe", lost).code() == 0);
    assertThat(withdrawn.status()).isEqualTo("withdrawn");
    assertThat(kept.status()).isEqualTo("pending");

    awaitRounds(proxy, 2);
    changes = proxy.count(CHANGES);
    int described = proxy.count(DESCRIBE);
    proxy.set(Visibility.EMPTY);
    awaitRounds(proxy, 3);
    proxy.set(Visibility.SOUND);

    assertThat(proxy.count(DESCRIBE) - described).isGreaterThanOrEqualTo(2 * healthy.size());
    assertThat(proxy.count(CHANGES)).isEqualTo(changes);
    assertThat(healthy).map(Session::show).isEqualTo(before);
    kept.approve();
    assertThat(lost.awaitAnswer(1)).isEqualTo("Filed.");
    assertThat(reeve.tracker().effects(issue)).isOne();
    assertThat(script.steps()).containsExactly(0, 1);
  }

  @Test
  void aNamespaceWithoutEveryAttributeRunsSessionsAndUsesThemOnceTheyAreAdded(
      Deployment deployment) {
    Reeve reeve = deployment.reeve;
    TemporalCli temporal = deployment.temporal;
    String role = reeve.role("chat", filing(reeve, unique("issue")), "profile: manual");
    register(temporal, "ReeveRole", "ReeveProject", "ReeveStatus");
    Session early = reeve.session(role);
    early.park("File it.").approve();
    assertThat(early.awaitAnswer(1)).isEqualTo("Filed.");
    reeve.server().awaitOutput("without search attributes");
    assertThat(reeve.server().output()).containsOnlyOnce("without search attributes");

    register(temporal, "ReeveApproval");

    String quick = reeve.role("chat", reeve.provider().script(say("Done.")));
    until(
        "a new session is listed by its role",
        () -> {
          reeve.session(quick).complete("Hello.");
          return !temporal.list("ReeveRole = '" + quick + "'").isEmpty();
        });
  }

  private static void register(TemporalCli temporal, String... names) {
    for (String name : names) {
      temporal
          .run("operator", "search-attribute", "create", "--name", name, "--type", "Keyword")
          .expect(0);
    }
    String query = names[names.length - 1] + " = 'any'";
    until("it is served", () -> temporal.run("workflow", "count", "--query", query).code() == 0);
  }

  private static Script filing(Reeve reeve, String issue) {
    return reeve.provider().script(calls(fileIssue(issue)), say("Filed."));
  }

  private static void awaitRounds(TemporalProxy proxy, int more) {
    int then = proxy.count(TemporalProxy.LIST) + more * LISTINGS_IN_ROUND;
    until("the reconciler has listed again", () -> proxy.count(TemporalProxy.LIST) >= then);
  }
}
