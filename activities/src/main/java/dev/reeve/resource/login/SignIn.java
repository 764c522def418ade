package dev.reeve.resource.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * One run of a CLI's own login command, in a home that lasts no longer. The user's own login is out
 * of its sight, and the one that it makes is Reeve's alone.
 */
final class SignIn {
  private static final Duration LIFE = Duration.ofMinutes(15);
  private static final Duration PATIENCE = Duration.ofSeconds(25);
  private static final Pattern URL = Pattern.compile("(?m)(https?://\\S+)(?=\\r?\\n)");
  private static final Pattern USER_CODE = Pattern.compile("(?m)^ +([A-Z0-9]+-[A-Z0-9]+)\\r?\\n");
  private static final Pattern ESCAPES =
      Pattern.compile("\\e\\[[\\d;]*m|\\e]8;[^\\a\\e]*(\\a|\\e\\\\)");

  /** All that the CLI gets of Reeve's environment: the way to the vendor. */
  private static final Pattern PASSED =
      Pattern.compile("(?i)(https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)");

  /** Takes the login that the CLI has made. */
  interface Keeper {
    void keep(Grant grant) throws InterruptedException;
  }

  private final Issuer issuer;
  private final Path home;
  private final Process process;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Thread onShutdown = Thread.ofPlatform().unstarted(this::cancel);
  private volatile @Nullable String error;

  /** The home must be a new directory that only Reeve's user can enter. */
  SignIn(Issuer issuer, Path executable, Path home, Map<String, String> environment, Keeper keeper)
      throws IOException {
    this.issuer = issuer;
    this.home = home;
    var builder = new ProcessBuilder(command(executable, environment)).directory(home.toFile());
    Map<String, String> own = builder.environment();
    own.clear();
    own.putAll(environment);
    own.keySet().removeIf(name -> !PASSED.matcher(name).matches());
    own.put("HOME", home.toString());
    own.put("TMPDIR", Files.createDirectory(home.resolve("tmp")).toString());
    own.put("CODEX_HOME", Files.createDirectory(home.resolve("codex")).toString());
    own.put("PATH", "/usr/bin:/bin");
    own.put("BROWSER", "true");
    own.put("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    process =
        builder.redirectErrorStream(true).redirectOutput(home.resolve("said").toFile()).start();
    Runtime.getRuntime().addShutdownHook(onShutdown);
    Thread.ofVirtual().name("sign-in").start(() -> watch(keeper));
  }

  /** Waits until the CLI has said where to go, or has ended. */
  void awaitInstructions() throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!hasInstructions() && !ended.await(50, MILLISECONDS)) {
      if (System.nanoTime() > deadline) {
        end("it named no address to sign in at");
      }
    }
  }

  /** Hands over the code that Claude's page showed, and waits for the end. */
  void enter(String code) throws InterruptedException {
    try {
      process.getOutputStream().write((code + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException _) {
      // It has ended, and the reason follows.
    }
    if (!ended.await(PATIENCE.toSeconds(), SECONDS)) {
      end("it did not take the code");
      ended.await();
    }
  }

  boolean isWaiting() {
    return ended.getCount() > 0;
  }

  /** Empty once it has succeeded. */
  Optional<Login.Attempt> attempt() {
    if (isWaiting()) {
      return Optional.of(new Login.Attempt(said(URL), said(USER_CODE), null));
    }
    return Optional.ofNullable(error).map(cause -> new Login.Attempt(null, null, cause));
  }

  /** Returns when the process and its home are gone. */
  void cancel() {
    end("it was cancelled");
    var _ = Uninterruptibles.awaitUninterruptibly(ended, PATIENCE);
  }

  private List<String> command(Path executable, Map<String, String> environment) {
    // The time limit is for a CLI that outlives a killed Reeve.
    List<String> line =
        new ArrayList<>(
            List.of("/usr/bin/env", "timeout", LIFE.toMinutes() + 1 + "m", executable.toString()));
    switch (issuer) {
      case CLAUDE -> line.addAll(List.of("auth", "login", "--claudeai"));
      case CODEX -> {
        line.addAll(List.of("login", "--device-auth", "-c", "cli_auth_credentials_store=\"file\""));
        issuer.standIn(environment).ifPresent(url -> line.add("--experimental_issuer=" + url));
      }
    }
    return line;
  }

  private void watch(Keeper keeper) {
    try {
      if (!process.waitFor(LIFE)) {
        end("nobody signed in within " + LIFE.toMinutes() + " minutes");
        process.waitFor();
      }
      Optional<Grant> grant = process.exitValue() == 0 ? grant() : Optional.empty();
      if (grant.isPresent()) {
        keeper.keep(grant.get());
        error = null;
      } else {
        end(process.exitValue() == 0 ? "it left no subscription's tokens" : lastWords());
      }
    } catch (Failure failure) {
      end(failure.getMessage());
    } catch (InterruptedException | RuntimeException e) {
      end("Reeve could not store the login (" + e.getClass().getSimpleName() + ")");
    } finally {
      try {
        remove(home);
      } finally {
        ended.countDown();
        forgetHook();
      }
    }
  }

  private void forgetHook() {
    try {
      Runtime.getRuntime().removeShutdownHook(onShutdown);
    } catch (IllegalStateException _) {
      // The hook is what has ended it.
    }
  }

  static void remove(Path directory) {
    try {
      if (Files.exists(directory)) {
        MoreFiles.deleteRecursively(directory);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void end(String cause) {
    if (error == null && isWaiting()) {
      error =
          "The sign-in with %s failed: %s. Run `reeve login %s` again."
              .formatted(issuer.cli().title(), cause.replaceFirst("\\.$", ""), issuer.label());
    }
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  private Optional<Grant> grant() {
    return switch (issuer) {
      case CLAUDE -> Grant.ofClaude(json(".claude/.credentials.json"), json(".claude.json"));
      case CODEX -> Grant.ofCodex(json("codex/auth.json"));
    };
  }

  private boolean hasInstructions() {
    return said(URL) != null && (issuer == Issuer.CLAUDE || said(USER_CODE) != null);
  }

  private @Nullable String said(Pattern pattern) {
    return pattern
        .matcher(output())
        .results()
        .findFirst()
        .map(found -> found.group(1))
        .orElse(null);
  }

  private String lastWords() {
    String last = output().strip().lines().reduce((_, later) -> later).orElse("");
    last = last.replaceFirst("^Paste code.*?>", "").strip();
    return last.isEmpty() ? "exit code " + process.exitValue() : Ascii.truncate(last, 300, "...");
  }

  private String output() {
    return ESCAPES.matcher(text("said")).replaceAll("");
  }

  private JsonNode json(String file) {
    try {
      return Json.MAPPER.readTree(text(file));
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }

  /** Empty for a file that was never written, or is gone with the home. */
  private String text(String file) {
    try {
      return new String(Files.readAllBytes(home.resolve(file)), UTF_8);
    } catch (IOException _) {
      return "";
    }
  }
}
