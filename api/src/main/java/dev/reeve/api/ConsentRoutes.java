package dev.reeve.api;

import dev.reeve.assembly.McpFeature;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.access.Bearer;
import dev.reeve.resource.oauth.OAuth;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "MCP")
final class ConsentRoutes {
  record SignInLink(String server, String url) {}

  record FinalAddress(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String address) {
    /** Spring's debug log prints a request's body. */
    @Override
    public String toString() {
      return "FinalAddress";
    }
  }

  record SignIn(String server) {}

  private final McpFeature mcp;

  ConsentRoutes(Reeve reeve) {
    mcp = reeve.mcp();
  }

  @PostMapping(ApiConfiguration.V1 + "/approvals/{id}/link")
  @Operation(summary = "Make a link for a card that asks for a sign-in")
  SignInLink linkOfApproval(
      @PathVariable String id, @RequestAttribute(Doorkeeper.BEARER) Bearer bearer)
      throws InterruptedException {
    String server = mcp.consents().serverOf(id);
    return new SignInLink(server, mcp.consents().linkTo(server, bearer.name()).toString());
  }

  @PostMapping(ApiConfiguration.V1 + OAuth.CALLBACK_PATH)
  @Operation(summary = "Finish a sign-in from the address that it ended at")
  SignIn completeSignIn(
      @RequestBody FinalAddress body, @RequestAttribute(Doorkeeper.BEARER) Bearer bearer)
      throws InterruptedException {
    return new SignIn(
        mcp.consents().complete(Fields.required("address", body.address()), bearer.name()));
  }

  /** A browser has no token. The signed state stands in for it. */
  @Hidden
  @GetMapping(OAuth.CALLBACK_PATH)
  ResponseEntity<String> callback(HttpServletRequest request) throws InterruptedException {
    try {
      String server = mcp.consents().complete("?" + request.getQueryString(), null);
      return page(HttpStatus.OK, "Reeve is signed in to " + server + ". You can close this page.");
    } catch (Failure failure) {
      boolean passing = failure.kind() == Failure.Kind.UNAVAILABLE;
      return page(
          passing ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.BAD_REQUEST, failure.getMessage());
    }
  }

  private static ResponseEntity<String> page(HttpStatus status, String text) {
    return ResponseEntity.status(status)
        .contentType(new MediaType(MediaType.TEXT_PLAIN, StandardCharsets.UTF_8))
        .cacheControl(CacheControl.noStore())
        .body(text + "\n");
  }
}
