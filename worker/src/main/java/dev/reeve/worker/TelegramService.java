package dev.reeve.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.TelegramFeature;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Offers this process for the bot's work, which one worker at a time does. */
final class TelegramService implements SmartLifecycle {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final TelegramFeature telegram;
  private @Nullable Thread thread;

  TelegramService(Reeve reeve) {
    telegram = reeve.telegram();
  }

  @Override
  public void start() {
    if (telegram.isOn()) {
      thread = Thread.ofPlatform().daemon().name("telegram").start(this::serve);
    }
  }

  /** Waits, so that the lease is free for the next process. */
  @Override
  public void stop() {
    if (thread != null) {
      thread.interrupt();
      Uninterruptibles.joinUninterruptibly(thread, PATIENCE);
      thread = null;
    }
  }

  @Override
  public boolean isRunning() {
    return thread != null;
  }

  private void serve() {
    try {
      telegram.channel().serve();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
