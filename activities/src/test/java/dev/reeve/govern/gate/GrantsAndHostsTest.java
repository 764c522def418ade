package dev.reeve.govern.gate;

import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.reeve.govern.policy.Policy;
import dev.reeve.record.Stores;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Verdict.Effect;
import dev.reeve.record.approval.Answer;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.Scope;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Message;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Roles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class GrantsAndHostsTest {
  private final String project = Stores.freshName();
  private Gate gate = Gates.with(Duration.ZERO);
  private Role role = Roles.with("profile: autonomous");
  private Registries registries = Registries.NONE;

  @Test
  void aPromptAnswerLetsTheHeldConnectionThroughAndOnceLastsTheTurn() throws InterruptedException {
    gate = Gates.with(Duration.ofMinutes(1));
    Caller caller = caller(project);
    Permit permit = permit(caller, "curl");
    var held =
        List.of(1, 2, 3).stream()
            .map(_ ->
                CompletableFuture.supplyAsync(
                    () -> permit.connect("a.test", 443).effect(), Thread::startVirtualThread))
            .toList();
    await().until(() -> !caller.journal().history().openQuestions().isEmpty());

    decide(onlyCard(caller), Answer.Choice.APPROVE, null, null);

    assertThat(held)
        .allSatisfy(effect ->
            assertThat(effect).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(Effect.ALLOW));
    assertThat(permit(caller, "curl again").connect("a.test", 443).effect())
        .isEqualTo(Effect.ALLOW);
    assertThat(gate.openQuestion(caller)).isEmpty();
    assertThat(caller.journal().history().transcript().messages()).isEmpty();
  }

  @Test
  void withoutAnAnswerTheConnectionIsRefusedTheTurnParksAndTheModelIsToldLater()
      throws InterruptedException {
    Caller caller = caller(project);
    Permit permit = permit(caller, "curl");

    assertThat(permit.connect("a.test", 443).effect()).isEqualTo(Effect.DENY);
    assertThat(permit.connect("a.test", 443).effect()).isEqualTo(Effect.DENY);
    assertThat(gate.openQuestion(caller)).isPresent();
    Approval card = onlyCard(caller);
    assertThat(card.subject()).isEqualTo("Connect to a.test:443, for the project " + project);
    decide(card, Answer.Choice.APPROVE, null, null);

    assertThat(gate.openQuestion(caller)).isEmpty();
    assertThat(((Message.User) caller.journal().history().transcript().messages().getLast()).text())
        .contains("a.test:443", "approved", "run again");
  }

  @Test
  void aHostIsGrantedToTheSessionOrTheProjectAndNeverFurther() throws InterruptedException {
    grantHost(caller(project), "session.test", Scope.SESSION);
    grantHost(caller(project), "project.test", Scope.ALWAYS);

    assertThat(permit(caller(project), "curl").connect("project.test", 443).effect())
        .isEqualTo(Effect.ALLOW);
    assertThat(permit(caller(project), "curl").connect("project.test", 22).effect())
        .isEqualTo(Effect.DENY);
    assertThat(permit(caller(project), "curl").connect("session.test", 443).effect())
        .isEqualTo(Effect.DENY);
    assertThat(permit(caller(Stores.freshName()), "curl").connect("project.test", 443).effect())
        .isEqualTo(Effect.DENY);
  }

  @Test
  void aGrantOfAHostLiftsNoDenialAndCarriesNoSecret() throws InterruptedException {
    grantHost(caller(project), "a.test", Scope.PROJECT);

    for (String setting :
        List.of(
            "rules: [{ host: a.test, effect: deny }]",
            "network: [b.test]",
            "secrets: { TOKEN: [a.test] }")) {
      role = Roles.with(setting);
      assertThat(permit(caller(project), "curl").connect("a.test", 443).effect())
          .as(setting)
          .isEqualTo(Effect.DENY);
    }
  }

  @Test
  void aCommandCannotRaiseCardsWithoutEnd() throws InterruptedException {
    Caller caller = caller(project);
    Permit permit = permit(caller, "scan");

    assertThat(Stores.atOnce(30, n -> () -> permit.connect("host" + n + ".test", 443).effect()))
        .containsOnly(Effect.DENY);

    assertThat(caller.journal().history().openQuestions()).hasSize(5);
  }

  @Test
  void oneCardGrantsAProjectsRegistriesBeforeItsFirstCommand() throws InterruptedException {
    registries =
        new Registries(
            List.of(
                new Registries.Endpoint("b.test", 443), new Registries.Endpoint("a.test", 8080)),
            true);
    Caller first = caller(project);
    Approval card = park(first, authorise(first, "install"));
    assertThat(card.subject()).endsWith("\na.test:8080\nb.test:443");

    decide(card, Answer.Choice.APPROVE, null, null);

    Permit later = permit(caller(project), "install");
    assertThat(later.connect("a.test", 8080).effect()).isEqualTo(Effect.ALLOW);
    assertThat(later.connect("b.test", 443).effect()).isEqualTo(Effect.ALLOW);
  }

  @Test
  void registriesThatWereDeniedAreNotOfferedAgain() throws InterruptedException {
    registries = new Registries(List.of(new Registries.Endpoint("a.test", 443)), true);
    Caller first = caller(project);

    decide(park(first, authorise(first, "install")), Answer.Choice.DENY, null, null);

    assertThat(authorise(caller(project), "install")).isInstanceOf(Ruling.Permitted.class);
  }

  @Test
  void aProjectWithoutDependenciesIsOfferedItsRegistriesOnlyWhenItConnectsToOne()
      throws InterruptedException {
    registries =
        new Registries(
            List.of(new Registries.Endpoint("a.test", 443), new Registries.Endpoint("b.test", 443)),
            false);
    Caller caller = caller(project);
    Permit permit = permit(caller, "install");

    permit.connect("a.test", 443);
    permit.connect("b.test", 443);

    assertThat(onlyCard(caller).subject()).contains("a.test:443", "b.test:443");
  }

  @Test
  void aGrantedPrefixCoversItsOwnCommandsAndNoOthers() throws InterruptedException {
    role = Roles.with("profile: manual", "rules: [{ command: npm test --force, effect: deny }]");
    Caller first = caller(project);
    Approval card = park(first, authorise(first, "npm test -- one"));
    assertThatThrownBy(() -> decide(card, Answer.Choice.APPROVE, Scope.PROJECT, "rm"))
        .hasMessageContaining("start of a command");
    assertThatThrownBy(() -> Policy.checkPrefix("npm test; rm"))
        .isInstanceOf(RuntimeException.class);

    decide(card, Answer.Choice.APPROVE, Scope.PROJECT, "npm test");

    assertThat(authorise(caller(project), "npm test")).isInstanceOf(Ruling.Permitted.class);
    assertThat(authorise(caller(project), "npm test -- two")).isInstanceOf(Ruling.Permitted.class);
    assertThat(authorise(caller(project), "npm test --force")).isInstanceOf(Ruling.Denied.class);
    for (String other :
        List.of(
            "npm test && rm -rf .",
            "npm test $(rm x)",
            "npm testx",
            "npm publish",
            "npm test > .bashrc")) {
      assertThat(authorise(caller(project), other)).as(other).isInstanceOf(Ruling.Parked.class);
    }
    assertThat(authorise(caller(Stores.freshName()), "npm test")).isInstanceOf(Ruling.Parked.class);
  }

  @Test
  void aPrivateAddressBehindAGrantedNameHasACardOfItsOwn() throws InterruptedException {
    grantHost(caller(project), "docs.test", Scope.PROJECT);
    Caller caller = caller(project);

    assertThat(permit(caller, "curl").connectAt("docs.test", "10.0.0.7", 443).effect())
        .isEqualTo(Effect.DENY);

    assertThat(onlyCard(caller).subject()).startsWith("Connect to 10.0.0.7:443");
    assertThat(onlyCard(caller).reason()).startsWith("docs.test leads to this private address.");
  }

  @Test
  void inputForAProcessObeysCommandRulesAndWaitsForAPromptAnswerWithoutParking()
      throws InterruptedException {
    gate = Gates.with(Duration.ofMinutes(1));
    role = Roles.with("rules: [{ command: wipe, effect: deny }, { command: deploy, effect: ask }]");
    Caller caller = caller(project);
    assertThat(type(caller, "yes\n")).isInstanceOf(Ruling.Permitted.class);
    assertThat(type(caller, "wipe all\n")).isInstanceOf(Ruling.Denied.class);

    Thread.startVirtualThread(() -> {
      await().until(() -> !caller.journal().history().openQuestions().isEmpty());
      decide(onlyCard(caller), Answer.Choice.APPROVE, null, null);
    });

    assertThat(type(caller, "deploy\n")).isInstanceOf(Ruling.Permitted.class);
  }

  private Ruling type(Caller caller, String input) throws InterruptedException {
    var action = new Action.ProcessInput("process", Path.of("/" + project), "bash", input);
    return gate.authorise(caller, List.of(new Gate.Request(Stores.freshName(), action))).getFirst();
  }

  private void grantHost(Caller caller, String host, Scope scope) throws InterruptedException {
    permit(caller, "curl").connect(host, 443);
    decide(onlyCard(caller), Answer.Choice.APPROVE, scope, null);
  }

  private static Approval park(Caller caller, Ruling ruling) {
    return RECORDS
        .cards()
        .get(
            DATABASE
                .transaction(transaction ->
                    Gates.QUESTIONS.join(transaction, caller, (Ruling.Parked) ruling))
                .approvalId());
  }

  private static Approval onlyCard(Caller caller) {
    List<Event.ApprovalRequested> open = caller.journal().history().openQuestions();
    assertThat(open).hasSize(1);
    return RECORDS.cards().get(open.getFirst().approvalId());
  }

  private static void decide(Approval card, Answer.Choice choice, Scope scope, String prefix) {
    RECORDS
        .decisions()
        .decide(card.id(), new Answer(choice, scope, prefix, null, card.version(), "test"));
  }

  private Permit permit(Caller caller, String command) throws InterruptedException {
    return ((Ruling.Permitted) authorise(caller, command)).permit();
  }

  private Ruling authorise(Caller caller, String command) throws InterruptedException {
    var action = new Action.Command("shell", Path.of("/" + project), command, role.network());
    return gate.authorise(caller, List.of(new Gate.Request(Stores.freshName(), action))).getFirst();
  }

  private Caller caller(String ofProject) {
    String owner = Stores.freshName();
    return new Caller(
        new Policy.Subject(owner, role, () -> "task", List.of(), (_, _) -> ""),
        Stores.claim(owner),
        ofProject,
        () -> registries);
  }
}
