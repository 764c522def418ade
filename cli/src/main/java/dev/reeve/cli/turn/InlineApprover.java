package dev.reeve.cli.turn;

import dev.reeve.base.json.Json;
import dev.reeve.cli.mcp.SignIn;
import dev.reeve.cli.rest.Decision;
import dev.reeve.cli.rest.Decision.Scope;
import dev.reeve.cli.screen.Card;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks the person at the terminal. There is no default answer. */
public final class InlineApprover implements Approver {
  private static final String PREFIX = "prefix ";
  private static final String DECLINE = "/decline";

  private final Screen screen;
  private final Keyboard keyboard;
  private @Nullable CompletableFuture<?> typed;
  private Runnable wake = () -> {};
  private boolean mayBeForAnother;
  private JsonNode card = Json.MAPPER.createObjectNode();

  public InlineApprover(Screen screen, Keyboard keyboard) {
    this.screen = screen;
    this.keyboard = keyboard;
  }

  @Override
  public void ask(JsonNode card, Runnable wake) {
    this.wake = wake;
    this.card = card;
    // A terminal holds a half-typed line where it cannot be discarded.
    mayBeForAnother = typed != null && !typed.isDone() && Screen.isTerminal(0);
    keyboard.discardTypedAhead();
    Card.print(screen, card);
    if (card.has("link")) {
      SignIn.show(screen, card.path("link"));
    }
    prompt();
  }

  @Override
  public Optional<Decision> answer() {
    if (typed == null || !typed.isDone()) {
      return Optional.empty();
    }
    typed = null;
    Optional<String> line = keyboard.take();
    if (Card.isConsent(card)) {
      // Anything but a denial is tried as the address, and a wrong one brings a new link.
      return line.map(text ->
          parse(text)
              .filter(decision -> !decision.approved())
              .orElse(new Decision(true, Scope.ONCE, "", text)));
    }
    if (line.isEmpty()) {
      String id = card.path("id").asString("");
      String version = card.path("version").asString("");
      screen.line(
          Style.ATTENTION,
          """
          There is no input to answer from. The turn waits for one of these, from elsewhere:
            reeve approvals %s
            reeve approvals deny %s --version %s --reason WHY\
          """
              .formatted(
                  Card.isQuestion(card)
                      ? "answer " + id + " TEXT"
                      : "approve " + id + " --version " + version,
                  id,
                  version));
      return Optional.empty();
    }
    if (mayBeForAnother) {
      mayBeForAnother = false;
      screen.line("The card changed while the question was open, so please answer once more.");
      prompt();
      return Optional.empty();
    }
    Optional<Decision> decision =
        Card.isQuestion(card) ? parseAnswer(line.get().strip()) : parse(line.get());
    if (decision.isEmpty()) {
      screen.line(
          Card.isQuestion(card)
              ? "An empty line is no answer."
              : """
              Type one of the letters. A reason may follow d, as in: d use the staging database
              To grant every command that starts the same way, type as in: p prefix npm test\
              """);
      prompt();
    }
    return decision;
  }

  @Override
  public void connectionChanged(boolean up) {
    if (up && typed != null) {
      prompt();
    }
  }

  private Optional<Decision> parseAnswer(String line) {
    if (line.startsWith(DECLINE)) {
      return Optional.of(Decision.deny(line.substring(DECLINE.length()).strip()));
    }
    return line.isEmpty() ? Optional.empty() : Optional.of(Decision.answer(card, line));
  }

  /** An approval is one word, so that a sentence such as "a bad idea" is never taken for one. */
  static Optional<Decision> parse(String line) {
    String[] words = line.strip().split("[\\s,:]+", 2);
    String rest = words.length == 2 ? words[1] : "";
    Optional<Decision> decision =
        switch (words[0].toLowerCase(Locale.ROOT)) {
          case "o", "once", "y", "yes" -> Optional.of(Decision.approve(Scope.ONCE));
          case "s", "session" -> Optional.of(Decision.approve(Scope.SESSION));
          case "p", "project" -> Optional.of(Decision.approve(Scope.PROJECT));
          case "a", "always" -> Optional.of(Decision.approve(Scope.ALWAYS));
          case "d", "deny", "n", "no" -> Optional.of(Decision.deny(rest));
          default -> Optional.empty();
        };
    if (rest.startsWith(PREFIX)) {
      return decision
          .map(answer ->
              answer.approved()
                  ? new Decision(true, answer.scope(), rest.substring(PREFIX.length()).strip(), "")
                  : answer)
          .filter(answer -> !answer.approved() || answer.scope() != Scope.ONCE);
    }
    return decision.filter(answer -> !answer.approved() || rest.isEmpty());
  }

  private static String question(JsonNode card) {
    boolean pullRequest = card.at("/capabilities/0").asString("").equals("open_pull_request");
    return switch (pullRequest ? "repeat" : card.path("kind").asString("")) {
      case "registries" ->
          "Approve? For this [p]roject, only this [s]ession, or [d]eny and say why: ";
      case "question" ->
          (card.path("choices").isEmpty() ? "Your answer" : "A number, your own words")
              + " or "
              + DECLINE
              + ": ";
      case "oauth_consent" -> "The address, Enter for a new link, or [d]eny: ";
      case "sign_off" -> "Sign off? [y]es, or [n]o and say why: ";
      case "repeat" -> "Approve? [o]nce, or [d]eny and say why: ";
      case "host" ->
          "Approve? [o]nce for this turn, for this [s]ession or [p]roject, or [d]eny and say why: ";
      default -> "Approve? [o]nce, for this [s]ession, [a]lways, or [d]eny and say why: ";
    };
  }

  private void prompt() {
    CompletableFuture<?> line = keyboard.ask(question(card));
    typed = line;
    var _ = line.thenRun(wake);
  }
}
