package dev.reeve.api;

import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/**
 * Keeps the web server's directories in the home, and makes its own refusals problems like any
 * other.
 */
final class TomcatSetUp implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
  private final File scratch;

  TomcatSetUp(ApiSettings settings) {
    scratch = settings.scratch().toFile();
  }

  @Override
  public void customize(TomcatServletWebServerFactory factory) {
    var _ = scratch.mkdirs();
    factory.setBaseDirectory(scratch);
    factory.setDocumentRoot(scratch);
    factory.addContextValves(new HangUps());
    factory.addContextCustomizers(
        context -> ((StandardHost) context.getParent()).addValve(new ProblemValve()));
  }

  /** Answers a request so malformed that it never reaches a route. */
  private static final class ProblemValve extends ErrorReportValve {
    @Override
    protected void report(Request request, Response response, @Nullable Throwable cause) {
      HttpStatus status = HttpStatus.resolve(response.getStatus());
      if (status == null
          || !status.isError()
          || response.getContentWritten() > 0
          || !response.setErrorReported()) {
        return;
      }
      try {
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        Writer body = response.getReporter();
        if (body != null) {
          body.write(
              Json.write(
                  Problem.of(
                      status,
                      Words.of(status),
                      "The request's address or headers cannot be read.")));
          response.finishResponse();
        }
      } catch (IOException _) {
        // The client has gone.
      }
    }
  }
}
