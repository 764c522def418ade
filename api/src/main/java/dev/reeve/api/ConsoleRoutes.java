package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.redis.OneShots;
import dev.reeve.record.access.UnlockCodes;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Serves the console, which holds no data, and unlocks it for the bearer of a one-time code. */
@RestController
@Tag(name = "Console")
final class ConsoleRoutes {
  record Unlocking(@Nullable String code) {
    @Override
    public String toString() {
      return "Unlocking";
    }
  }

  record Unlocked(String token) {
    @Override
    public String toString() {
      return "Unlocked";
    }
  }

  private record File(String name, String type) {}

  static final String CODES = ApiConfiguration.V1 + "/console/codes";

  private static final String UNLOCK = "/console/unlock";
  private static final Map<String, File> FILES =
      Map.of(
          "/", new File("index.html", "text/html;charset=UTF-8"),
          "/console/console.js", new File("console.js", "text/javascript;charset=UTF-8"),
          "/console/console.css", new File("console.css", "text/css;charset=UTF-8"),
          "/console/icon.svg", new File("icon.svg", "image/svg+xml"));

  /** With no trusted type allowed, the browser refuses to parse any string as HTML. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private final UnlockCodes codes;
  private final Bearers bearers;

  ConsoleRoutes(Reeve reeve, Bearers bearers) {
    codes = new UnlockCodes(new OneShots(reeve.connections().bus().redis()));
    this.bearers = bearers;
  }

  static boolean needsNoToken(HttpServletRequest request) {
    return FILES.containsKey(request.getRequestURI()) || UNLOCK.equals(request.getRequestURI());
  }

  @Hidden
  @GetMapping({"/", "/console/{name}"})
  ResponseEntity<byte[]> getFile(HttpServletRequest request) throws IOException {
    File file = FILES.get(request.getRequestURI());
    if (file == null) {
      throw Failure.notFound("not_found", "There is no such route.");
    }
    byte[] content =
        new ClassPathResource("console/" + file.name(), ConsoleRoutes.class)
            .getContentAsByteArray();
    return ResponseEntity.ok()
        .header(HttpHeaders.CONTENT_TYPE, file.type())
        .header("Content-Security-Policy", POLICY)
        .header("Referrer-Policy", "no-referrer")
        .header("Cross-Origin-Opener-Policy", "same-origin")
        .header("X-DNS-Prefetch-Control", "off")
        // A page that is not stored is not restored by Back either, with its token.
        .cacheControl(
            file.name().endsWith(".html") ? CacheControl.noStore() : CacheControl.noCache())
        .eTag(Digests.of(content))
        .body(content);
  }

  @PostMapping(CODES)
  @Operation(summary = "Make a code that gives the console this token once, within two minutes")
  UnlockCodes.UnlockCode makeUnlockCode(HttpServletRequest request) {
    return codes.issue(Bearers.tokenOf(request));
  }

  @Hidden
  @PostMapping(UNLOCK)
  ResponseEntity<Unlocked> unlock(@RequestBody Unlocking body) {
    String token =
        codes
            .redeem(Objects.requireNonNullElse(body.code(), ""))
            .filter(value -> bearers.of(value).isPresent())
            .orElseThrow(() ->
                new Failure(
                    Failure.Kind.FORBIDDEN,
                    "invalid_code",
                    "That link has been used or has expired. Run `reeve open` again.",
                    null));
    return ResponseEntity.ok().cacheControl(CacheControl.noStore()).body(new Unlocked(token));
  }
}
