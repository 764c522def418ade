package dev.reeve.govern.gate;

import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.govern.policy.Policy;
import dev.reeve.record.Stores;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Reach;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Fenced;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Roles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final Path WORKSPACE = Path.of("/project");
  private static final Role ROLE =
      Roles.with(
          "profile: autonomous",
          "network: [unrestricted]",
          "rules:",
          "  - { command: 'deploy*', effect: ask }",
          "  - { command: 'wipe*', effect: deny }");

  private final Gate gate = Gates.with(Duration.ZERO);
  private final String owner = Stores.freshName();
  private Caller caller = takeOver();

  @Test
  void aPermitIsDurableBeforeItIsGiven() throws InterruptedException {
    assertThat(authorise("1", command("make"))).isInstanceOf(Ruling.Permitted.class);

    assertThat(RECORDS.journal().read(owner, 0, 10))
        .extracting(StoredEvent::type)
        .containsExactly("action.started");
  }

  @Test
  void aCallerThatWasTakenOverGetsNoPermit() {
    takeOver();

    assertThatThrownBy(() -> authorise("1", command("make"))).isInstanceOf(Fenced.class);
  }

  @Test
  void inABatchNothingOvertakesAParkedCall() throws InterruptedException {
    List<Ruling> rulings =
        gate.authorise(
            caller,
            List.of(
                new Gate.Request("1", command("make")),
                new Gate.Request("2", command("wipe")),
                new Gate.Request("3", command("deploy")),
                new Gate.Request("4", command("make again"))));

    assertThat(rulings)
        .hasExactlyElementsOfTypes(
            Ruling.Permitted.class, Ruling.Denied.class, Ruling.Parked.class, Ruling.Parked.class);
    assertThat(RECORDS.journal().read(owner, 0, 10))
        .extracting(StoredEvent::type)
        .containsExactly("action.started", "action.denied");
  }

  @Test
  void aCallThatWasCutOffIsUnknownAndOnlyAPersonCanRepeatIt() throws InterruptedException {
    authorise("1", command("make"));
    caller = takeOver();

    assertThat(authorise("1", command("make")))
        .isInstanceOfSatisfying(
            Ruling.Recorded.class,
            recorded ->
                assertThat(recorded.result().status()).isEqualTo(ActionResult.Status.UNKNOWN));
    assertThat(authorise("2", command("make")))
        .isInstanceOfSatisfying(
            Ruling.Parked.class,
            parked -> assertThat(parked.request().subject()).startsWith("Repeat a call"));
  }

  @Test
  void aReadThatWasCutOffRunsAgain() throws InterruptedException {
    var read = new Action.FileRead("read_file", WORKSPACE, WORKSPACE.resolve("a"));
    authorise("1", read);
    caller = takeOver();

    assertThat(authorise("1", read)).isInstanceOf(Ruling.Permitted.class);
  }

  @Test
  void aStartedCallWhoseToolHasGoneIsUnknownRatherThanNotRun() throws InterruptedException {
    authorise("1", command("make"));
    caller = takeOver();

    gate.reject(caller, "1", "there is no such tool");

    assertThat(((Ruling.Recorded) authorise("1", command("make"))).result().status())
        .isEqualTo(ActionResult.Status.UNKNOWN);
  }

  @Test
  void anApprovalCoversOnlyTheActionThatWasShown() throws InterruptedException {
    approve("1", command("deploy staging"));
    assertThat(authorise("1", command("deploy production"))).isInstanceOf(Ruling.Denied.class);

    approve("2", command("deploy staging"));
    assertThat(authorise("2", command("deploy staging"))).isInstanceOf(Ruling.Permitted.class);
    assertThat(authorise("3", command("deploy staging"))).isInstanceOf(Ruling.Parked.class);
  }

  private void approve(String call, Action action) throws InterruptedException {
    caller.journal().append(((Ruling.Parked) authorise(call, action)).on("card"));
    caller
        .journal()
        .append(
            new Event.ApprovalSettled(
                call, "card", Event.ApprovalSettled.Status.APPROVED, "test", null, null));
  }

  private Ruling authorise(String call, Action action) throws InterruptedException {
    return gate.authorise(caller, List.of(new Gate.Request(call, action))).getFirst();
  }

  private Caller takeOver() {
    return new Caller(
        new Policy.Subject(owner, ROLE, () -> "task", List.of(), (_, _) -> ""),
        Stores.claim(owner),
        null,
        () -> Registries.NONE);
  }

  private static Action command(String text) {
    return new Action.Command("shell", WORKSPACE, text, new Reach.Unrestricted(List.of()));
  }
}
