package dev.reeve.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.audit.Audit;
import dev.reeve.record.session.SessionId;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Access")
final class AuditRoutes {
  private final Audit audit;

  AuditRoutes(Reeve reeve) {
    audit = new Audit(reeve.connections().database());
  }

  @GetMapping(ApiConfiguration.V1 + "/audit")
  @Operation(summary = "Download what agents did and people decided, oldest first")
  void exportAudit(
      @RequestParam(defaultValue = "jsonl") Audit.Format format,
      @RequestParam(required = false) @Nullable String since,
      @RequestParam(required = false) @Nullable String until,
      @RequestParam(required = false) @Nullable String session,
      HttpServletResponse response)
      throws IOException {
    var filter =
        new Audit.Filter(
            instant("since", since),
            instant("until", until),
            session == null ? null : new SessionId(session));
    response.setContentType(
        format == Audit.Format.CSV ? "text/csv;charset=UTF-8" : "application/jsonl");
    response.setHeader(
        HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"audit." + Words.of(format) + '"');
    audit.export(filter, format, new OutputStreamWriter(response.getOutputStream(), UTF_8));
  }

  private static @Nullable Instant instant(String name, @Nullable String text) {
    if (text == null) {
      return null;
    }
    // An offset's plus sign that was not encoded arrives as a space.
    String time = text.strip().replace(' ', '+');
    try {
      return OffsetDateTime.parse(time.contains(":") ? time : time + "T00:00Z").toInstant();
    } catch (DateTimeParseException _) {
      throw Failure.invalid(
          "invalid_query",
          name
              + " must be a UTC day such as 2027-01-31, or a time such as 2027-01-31T09:00+01:00.");
    }
  }
}
