package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.resource.login.Login;
import dev.reeve.resource.login.Logins;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Logins")
final class LoginRoutes {
  record SignInCode(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED, format = "password")
          @Nullable String code) {
    /** Spring's debug log prints a request's body. */
    @Override
    public String toString() {
      return "SignInCode";
    }
  }

  private final Logins logins;

  LoginRoutes(Reeve reeve) {
    logins = reeve.secrets().logins();
  }

  @GetMapping("/logins")
  @Operation(summary = "List the subscriptions that Reeve can log in to")
  Page<Login> listLogins() {
    return new Page<>(logins.list(), null);
  }

  @GetMapping("/logins/{name}")
  @Operation(summary = "Show a login, and the sign-in that waits")
  Login getLogin(@PathVariable String name) {
    return logins.get(name);
  }

  @PostMapping("/logins/{name}")
  @Operation(summary = "Start a sign-in")
  Login beginLogin(@PathVariable String name) throws InterruptedException {
    return logins.begin(name);
  }

  @PostMapping("/logins/{name}/code")
  @Operation(summary = "End a sign-in with the code that the vendor's page showed")
  Login enterLoginCode(@PathVariable String name, @RequestBody SignInCode body)
      throws InterruptedException {
    return logins.enter(name, Fields.required("code", body.code()));
  }

  @DeleteMapping("/logins/{name}")
  @Operation(summary = "Forget a login, and revoke it at the vendor")
  Logins.Logout logOut(@PathVariable String name) throws InterruptedException {
    return logins.logOut(name);
  }
}
