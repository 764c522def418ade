package dev.reeve.cli.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The user's service manager, as far as one unit goes. */
record Systemd(String unit) {
  /** Without lingering, a user's services end at their last logout and do not start at boot. */
  void linger() throws InterruptedException {
    String user = System.getProperty("user.name");
    run(
        "Reeve would end when you log out. Run `sudo loginctl enable-linger %s`, and then this again."
            .formatted(user),
        List.of("loginctl", "enable-linger", user));
  }

  boolean lingers() throws InterruptedException {
    try {
      return run(
              "",
              List.of(
                  "loginctl",
                  "show-user",
                  "--property=Linger",
                  "--value",
                  System.getProperty("user.name")))
          .equals("yes");
    } catch (Failure _) {
      return false;
    }
  }

  void start() throws InterruptedException {
    reload();
    control("enable", unit);
    control("restart", unit);
  }

  void stop() throws InterruptedException {
    control("disable", "--now", unit);
  }

  void reload() throws InterruptedException {
    control("daemon-reload");
  }

  boolean isRunning() throws InterruptedException {
    return control("show", "--property=SubState", "--value", unit).equals("running");
  }

  private static String control(String... arguments) throws InterruptedException {
    return run(
        "The service needs systemd, and a login of your own rather than su or sudo.",
        Stream.concat(Stream.of("systemctl", "--user"), Stream.of(arguments)).toList());
  }

  private static String run(String advice, List<String> command) throws InterruptedException {
    String said;
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      said = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.waitFor() == 0) {
        return said;
      }
    } catch (IOException e) {
      said = String.valueOf(e.getMessage());
    }
    throw Failure.unavailable(
        "systemd_failed", "`%s` failed: %s\n%s".formatted(String.join(" ", command), said, advice));
  }
}
