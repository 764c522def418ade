package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.record.secret.Secret;
import dev.reeve.record.secret.Secrets;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Secrets")
final class SecretRoutes {
  record NewSecret(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String name,
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED, format = "password")
          @Nullable String value) {
    /** Spring's debug log prints a request's body. */
    @Override
    public String toString() {
      return "NewSecret";
    }
  }

  record KeyRotation(int secrets) {}

  private final Secrets secrets;

  SecretRoutes(Reeve reeve) {
    secrets = reeve.secrets().store();
  }

  @PostMapping("/secrets")
  @Operation(summary = "Store a secret, or replace its value")
  Secret setSecret(@RequestBody NewSecret body) {
    return secrets.set(
        Secret.grantableName(Fields.required("name", body.name())),
        Fields.required("value", body.value()));
  }

  @GetMapping("/secrets")
  @Operation(summary = "List the names of secrets, newest first")
  Page<Secret> listSecrets(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return secrets.list(Paging.of(cursor, limit));
  }

  @DeleteMapping("/secrets/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a secret")
  void removeSecret(@PathVariable String name) {
    secrets.remove(Secret.removableName(name));
  }

  @PostMapping("/secrets/rotate-key")
  @Operation(summary = "Encrypt every secret under a new key")
  KeyRotation rotateSecretsKey() {
    return new KeyRotation(secrets.rotateKey());
  }

  @ExceptionHandler(HttpMessageNotReadableException.class)
  ResponseEntity<Problem> unreadable() {
    return Problem.unreadableBody("one JSON object with the texts name and value, and no more.");
  }
}
