package dev.reeve.api;

import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** Whether the process takes work: from when all of it has started until it is told to stop. */
final class Intake implements ApplicationListener<ApplicationEvent> {
  private volatile boolean open;

  boolean isOpen() {
    return open;
  }

  @Override
  public void onApplicationEvent(ApplicationEvent event) {
    if (event instanceof ApplicationReadyEvent || event instanceof ContextClosedEvent) {
      open = event instanceof ApplicationReadyEvent;
    }
  }
}
