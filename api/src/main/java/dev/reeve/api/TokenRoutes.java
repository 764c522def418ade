package dev.reeve.api;

import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.record.access.Bearer;
import dev.reeve.record.access.Level;
import dev.reeve.record.access.Token;
import dev.reeve.record.access.Tokens;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Access")
final class TokenRoutes {
  record NewToken(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String name,
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable Level level) {}

  record Identity(String name, Level level) {}

  private final Tokens tokens;

  TokenRoutes(Bearers bearers) {
    tokens = bearers.named();
  }

  @GetMapping("/me")
  @Operation(summary = "Show the name and level of the request's token")
  Identity getIdentity(@RequestAttribute(Doorkeeper.BEARER) Bearer bearer) {
    return new Identity(bearer.name(), bearer.level());
  }

  @PostMapping("/tokens")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Make a named token, whose value is shown this once")
  ResponseEntity<Tokens.Issued> createToken(
      @RequestBody NewToken body, @RequestAttribute(Doorkeeper.BEARER) Bearer bearer) {
    return ResponseEntity.status(HttpStatus.CREATED)
        .cacheControl(CacheControl.noStore())
        .body(
            tokens.create(
                Fields.required("name", body.name()),
                Fields.required("level", body.level()),
                bearer.name()));
  }

  @GetMapping("/tokens")
  @Operation(summary = "List the named tokens, newest first. With all, the revoked ones too")
  Page<Token> listTokens(
      @RequestParam(defaultValue = "false") boolean all,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return tokens.list(all, Paging.of(cursor, limit));
  }

  @DeleteMapping("/tokens/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Revoke a named token")
  void revokeToken(@PathVariable String name, @RequestAttribute(Doorkeeper.BEARER) Bearer bearer) {
    tokens.revoke(name, bearer.name());
  }
}
