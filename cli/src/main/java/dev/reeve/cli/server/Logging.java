package dev.reeve.cli.server;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import dev.reeve.base.config.ObservabilitySettings.LogFormat;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sends every library's log to standard error, in one format. Levels are in logback.xml. */
final class Logging {
  private Logging() {}

  /** Before other threads log, or their lines are held back with a warning. */
  static void setUp(LogFormat format) {
    System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
    System.setProperty("org.jooq.no-logo", "true");
    System.setProperty("org.jooq.no-tips", "true");
    var root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    if (format == LogFormat.JSON
        && root.getAppender("stderr") instanceof OutputStreamAppender<ILoggingEvent> stderr) {
      stderr.setEncoder(new JsonLines());
    }
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
  }
}
