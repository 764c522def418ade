package dev.reeve.channel.telegram.mtproto;

import dev.reeve.base.failure.Failure;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes a person through Telegram's login. */
public final class Login {
  /** The person. */
  public interface Dialog {
    String ask(String question, boolean secret);

    void tell(String problem);
  }

  private static final int MOST_MISTAKES = 3;

  private Login() {}

  public static Accounts.Account run(Accounts accounts, String name, Dialog dialog)
      throws InterruptedException {
    accounts.check(name);
    Optional<Accounts.Account> earlier = accounts.named(name);
    int apiId = earlier.map(Accounts.Account::apiId).orElseGet(() -> apiId(dialog));
    String apiHash =
        earlier
            .map(Accounts.Account::apiHash)
            .orElseGet(() -> dialog.ask("api_hash", true).strip());
    return accounts.open(
        name,
        apiId,
        apiHash,
        client -> {
          int mistakes = 0;
          for (String state = client.state();
              !state.equals(TdClient.READY);
              state = client.state()) {
            // Or a login that is cut off could leave one user's id on another's messages.
            accounts.forget(name);
            JsonNode answer = client.attempt(step(state, dialog));
            if (TdClient.isError(answer)) {
              String problem = "Telegram answered: " + answer.path("message").asString("") + ".";
              if (++mistakes == MOST_MISTAKES) {
                throw Failure.invalid("login_failed", problem);
              }
              dialog.tell(problem);
            }
          }
          var account =
              new Accounts.Account(
                  name, client.call(TdRequests.me()).path("id").asLong(), apiId, apiHash);
          accounts.save(account);
          return account;
        });
  }

  private static int apiId(Dialog dialog) {
    String typed = dialog.ask("api_id, from https://my.telegram.org/apps", false).strip();
    if (!typed.matches("[1-9]\\d{0,8}")) {
      throw Failure.invalid("login_failed", "An api_id is a number.");
    }
    return Integer.parseInt(typed);
  }

  private static ObjectNode step(String state, Dialog dialog) {
    return switch (state) {
      case "authorizationStateWaitPhoneNumber" ->
          TdRequests.phoneNumber(
              dialog.ask("Phone number, with the country's code", false).strip());
      case "authorizationStateWaitCode" ->
          TdRequests.code(dialog.ask("The code that Telegram sent", false).strip());
      case "authorizationStateWaitPassword" ->
          TdRequests.password(dialog.ask("Two-step password", true));
      case "authorizationStateWaitEmailAddress" ->
          TdRequests.emailAddress(dialog.ask("Email address", false).strip());
      case "authorizationStateWaitEmailCode" ->
          TdRequests.emailCode(dialog.ask("The code in the email", false).strip());
      default ->
          throw Failure.invalid(
              "login_failed",
              "Telegram wants a step that only its own app offers ("
                  + state
                  + "). Log in there first.");
    };
  }
}
