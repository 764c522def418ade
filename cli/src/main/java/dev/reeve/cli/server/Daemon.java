package dev.reeve.cli.server;

import com.google.common.base.Throwables;
import dev.reeve.api.ApiSettings;
import dev.reeve.assembly.Connections;
import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.Resources;
import dev.reeve.assembly.TemporalAccess;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.config.ObservabilitySettings;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.redis.Bus;
import dev.reeve.stack.Home;
import dev.reeve.stack.HomeLock;
import dev.reeve.stack.StackFailure;
import io.temporal.client.WorkflowClient;
import java.net.InetSocketAddress;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * One Reeve process, from its first lock to its last flush. Its parts start side by side and close
 * in reverse.
 */
final class Daemon {
  private final Host host;
  private final boolean api;
  private final boolean worker;
  private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

  Daemon(Host host, boolean api, boolean worker) {
    this.host = host;
    this.api = api;
    this.worker = worker;
  }

  /** Returns only by failing to start. */
  void run() throws InterruptedException {
    var onSignal = new Thread(this::stop, "shutdown");
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      start();
    } catch (RuntimeException e) {
      Runtime.getRuntime().removeShutdownHook(onSignal);
      close();
      throw explained(e);
    }
    Thread.currentThread().join();
  }

  private void start() {
    Home home = host.home();
    int port = host.port();
    home.prepare();
    // A file that is newer than the server's record counts as edited.
    ConfigFile.createIfMissing(home.config());
    if (api) {
      // Several API processes may share a home, and client commands find the one that holds it.
      Optional<HomeLock> lock = worker ? Optional.of(home.lock()) : home.tryLock();
      lock.ifPresent(opened::push);
      host.requireFreePort();
      lock.ifPresent(_ -> home.recordServer(port, host.env()));
    }
    Config config = host.prepare();
    var source = new DatabaseSource(host);
    source.require(config.servers());
    ObservabilitySettings observability = config.observability().in(host.env());
    Logging.setUp(observability.logFormat());
    Set<Integer> ports = new HashSet<>(Set.of(port));
    Optional.ofNullable(observability.metricsPort()).ifPresent(ports::add);
    Servers servers = keep(new Servers(host, config.servers()));

    var database = beside(() -> keep(new Database(servers.postgresUrl())));
    var temporal = beside(() -> temporal(servers, config.servers()));
    var own = new OwnAddresses(servers, ports);
    var resources = beside(() -> probed(keep(host.resources(config, own))));
    String version = String.valueOf(Daemon.class.getPackage().getImplementationVersion());
    var reeve =
        beside(() -> {
          Resources probed = resources.join();
          var bus =
              new Bus(
                  servers.redisUrl(),
                  config.servers().temporalNamespace(),
                  config.servers().settings().redisCa());
          Reeve assembled =
              Reeve.assemble(
                  probed, keep(new Connections(database.join(), bus, temporal.join())), worker);
          keep(assembled.telemetry()).start(observability, version);
          if (config.servers().postgresUrl() != null) {
            source.remember();
            keep(assembled.cluster().join(assembled, worker, api ? host.listener() : null));
            own.include(assembled.cluster().stores().hosts());
          }
          return assembled;
        });
    keep(
        SpringHost.start(
            api,
            worker,
            new InetSocketAddress(host.bind(), port),
            reeve::join,
            () ->
                new ApiSettings(
                    home.token(host.env()),
                    version,
                    servers::temporalAddress,
                    servers::temporalUi,
                    home.run().resolve("web"))));
    keep(new IdleMemory());

    System.out.println("Reeve " + version + " is up on " + home.root());
    if (api) {
      System.out.println("  API          http://127.0.0.1:" + port);
    }
    System.out.println("  Temporal     " + servers.temporalAddress());
    if (servers.temporalUi() != null) {
      System.out.println("  Temporal UI  " + servers.temporalUi());
    }
  }

  private WorkflowClient temporal(Servers servers, Config.Servers named) {
    return named.temporalAddress() == null
        ? Connections.temporal(servers.temporalAddress(), named.temporalNamespace())
        : new TemporalAccess(named.settings(), host.env())
            .connect(named.temporalAddress(), named.temporalNamespace());
  }

  /** The boot gate: a worker that cannot jail must not start. */
  private Resources probed(Resources resources) {
    if (worker) {
      resources.jails().probe();
    }
    return resources;
  }

  private void stop() {
    close();
    // A signal's default exit status would read as a failure to a service manager.
    Runtime.getRuntime().halt(0);
  }

  private void close() {
    for (AutoCloseable part = opened.poll(); part != null; part = opened.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        LoggerFactory.getLogger(Daemon.class)
            .warn("{} did not close cleanly", part.getClass().getSimpleName(), e);
      }
    }
  }

  private <T extends AutoCloseable> T keep(T part) {
    opened.push(part);
    return part;
  }

  private static <T> CompletableFuture<T> beside(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work, task -> Thread.ofPlatform().daemon().name("start-up").start(task));
  }

  /** Digs the cause out from under Spring's wrappers. */
  private static RuntimeException explained(RuntimeException wrapped) {
    for (Throwable cause : Throwables.getCausalChain(wrapped)) {
      if (cause instanceof Failure || cause instanceof StackFailure) {
        return (RuntimeException) cause;
      }
    }
    LoggerFactory.getLogger(Daemon.class).error("Start-up failed", wrapped);
    return Failure.unavailable(
        "start_failed", "Reeve could not start: " + Throwables.getRootCause(wrapped).getMessage());
  }
}
