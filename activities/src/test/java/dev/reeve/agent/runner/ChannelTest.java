package dev.reeve.agent.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.sandbox.JailedProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("brain")
class ChannelTest {
  private static final Duration SHORT = Duration.ofMillis(100);
  private static final Duration LONG = Duration.ofMinutes(1);

  /** The pipes are all that matters here. */
  private record Bare(Process process) implements JailedProcess {
    Bare(String script) throws IOException {
      this(new ProcessBuilder("bash", "-c", script).start());
    }

    @Override
    public OutputStream stdin() {
      return process.getOutputStream();
    }

    @Override
    public InputStream stdout() {
      return process.getInputStream();
    }

    @Override
    public InputStream stderr() {
      return process.getErrorStream();
    }

    @Override
    public Exit waitFor() throws InterruptedException {
      return new Exit(process.waitFor(), false);
    }

    @Override
    public void kill() {
      process.toHandle().destroyForcibly();
    }

    @Override
    public void close() {
      kill();
    }
  }

  @Test
  void aRunnerThatNeitherWritesNorReadsIsGivenUp() throws IOException {
    try (var channel = new Channel(new Bare("exec sleep 600"), SHORT)) {
      assertThatThrownBy(channel::next).hasMessageStartingWith("sent nothing for 0.1 s");
      assertThatThrownBy(() -> channel.send(new byte[2 * Envelopes.LONGEST_LINE]))
          .hasMessageStartingWith("read nothing");
    }
  }

  @Test
  void aFloodOfRequestsIsRefused() throws IOException {
    try (var channel = new Channel(new Bare("exec yes '" + EnvelopesTest.REQUEST + "'"), LONG)) {
      assertThatThrownBy(
              () -> {
                while (channel.next() instanceof Incoming.Request) {
                  Thread.sleep(10);
                }
              })
          .hasMessageContaining("more than 32 requests wait");
    }
  }

  @Test
  void onlyTheEndOfStderrIsKeptAndItNeverBlocks() throws Exception {
    var process = new Bare("{ head -c 5000000 /dev/zero | tr '\\0' x; echo last; } >&2; exit 3");
    try (var channel = new Channel(process, LONG)) {
      assertThatThrownBy(channel::next).hasMessage("exited with code 3");
      assertThat(channel.diagnostics()).endsWith("xlast").hasSizeLessThan(20_000);
    }
  }

  @Test
  void aDismissedRunnerIsToldWhyAndThenReadsAnEnd() throws Exception {
    var process = new Bare("cat >&2");
    try (var channel = new Channel(process, LONG)) {
      channel.dismiss("waiting");
      assertThat(process.waitFor().code()).isZero();
      assertThat(channel.diagnostics())
          .contains("{\"kind\":\"kernel.stop\",\"reason\":\"waiting\"}");
    }
  }
}
