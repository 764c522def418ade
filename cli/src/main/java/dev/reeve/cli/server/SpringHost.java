package dev.reeve.cli.server;

import dev.reeve.api.ApiConfiguration;
import dev.reeve.api.ApiSettings;
import dev.reeve.assembly.Reeve;
import dev.reeve.worker.WorkerConfiguration;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.MapPropertySource;

/**
 * Starts the API, the worker or both under Spring. The beans are suppliers, so Spring warms up
 * while servers start.
 */
final class SpringHost {
  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class Root {}

  private SpringHost() {}

  static ConfigurableApplicationContext start(
      boolean api,
      boolean worker,
      InetSocketAddress address,
      Supplier<Reeve> reeve,
      Supplier<ApiSettings> settings) {
    var application =
        new SpringApplication(
            api
                ? new Class<?>[] {Root.class, ApiConfiguration.class}
                : new Class<?>[] {WorkerConfiguration.class});
    if (api && worker) {
      application.addPrimarySources(List.of(WorkerConfiguration.class));
    }
    application.setWebApplicationType(api ? WebApplicationType.SERVLET : WebApplicationType.NONE);
    application.setBannerMode(Banner.Mode.OFF);
    application.setLogStartupInfo(false);
    application.setRegisterShutdownHook(false);
    // Spring's own sources stay out: the directory that Reeve starts in may be a project that an
    // agent can write.
    var environment = new AbstractEnvironment() {};
    environment
        .getPropertySources()
        .addFirst(
            new MapPropertySource(
                "reeve",
                Map.of(
                    "server.address",
                    address.getAddress().getHostAddress(),
                    "server.port",
                    address.getPort(),
                    "spring.config.location",
                    "optional:classpath:/dev/reeve/")));
    application.setEnvironment(environment);
    application.addInitializers((GenericApplicationContext context) -> {
      context.registerBean(Reeve.class, reeve, bean -> bean.setLazyInit(true));
      context.registerBean(ApiSettings.class, settings, bean -> bean.setLazyInit(true));
    });
    return application.run();
  }
}
