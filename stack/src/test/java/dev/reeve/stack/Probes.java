package dev.reeve.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Talks to the servers through their own clients. */
public final class Probes {
  static final Tools TOOLS = Tools.from(System.getenv());

  private Probes() {}

  /** The first value that the statement returns, or an empty string. */
  public static String sql(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return "";
      }
      try (ResultSet rows = statement.getResultSet()) {
        return rows.next() ? rows.getString(1) : "";
      }
    }
  }

  public static String ping(String redisUrl) throws IOException {
    return run(
        "redis-cli", "--no-auth-warning -u " + redisUrl.replace("//:", "//default:") + " ping");
  }

  public static String temporal(String address, String arguments) throws IOException {
    return run("temporal", arguments + " --address " + address);
  }

  private static String run(String program, String arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(TOOLS.program(program).toString()));
    command.addAll(List.of(arguments.split(" ", -1)));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
  }
}
