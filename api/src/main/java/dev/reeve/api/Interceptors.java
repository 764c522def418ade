package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.record.audit.RequestLog;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** What a request passes, in this order, between the doorkeeper and its route. */
final class Interceptors implements WebMvcConfigurer {
  /** Spring asks for these early, and must not wait for the servers just then. */
  private final Supplier<Reeve> reeve;

  Interceptors(ObjectProvider<Reeve> reeve) {
    this.reeve = SingletonSupplier.of(reeve::getObject);
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(new RequestTelemetry(() -> reeve.get().telemetry()));
    registry.addInterceptor(new LevelCheck());
    registry.addInterceptor(new KnownParameters());
    registry.addInterceptor(
        new RequestRecords(() -> new RequestLog(reeve.get().connections().database())));
  }
}
