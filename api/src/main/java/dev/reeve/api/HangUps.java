package dev.reeve.api;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.ActionCode;

/**
 * Lets a route that has read its body ask whether the client is still there. The servlet API tells
 * that only to one who writes.
 */
final class HangUps extends ValveBase {
  /** The request attribute, a {@link BooleanSupplier} for the request's own thread. */
  static final String CLIENT_GONE = "dev.reeve.clientGone";

  HangUps() {
    super(true);
  }

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    request.setAttribute(CLIENT_GONE, (BooleanSupplier) () -> isClosed(request));
    getNext().invoke(request, response);
  }

  /** Tomcat reads without blocking, and counts a closed socket as one byte. A request has more. */
  private static boolean isClosed(Request request) {
    request.getCoyoteRequest().action(ActionCode.AVAILABLE, true);
    return request.getCoyoteRequest().getAvailable() == 1;
  }
}
