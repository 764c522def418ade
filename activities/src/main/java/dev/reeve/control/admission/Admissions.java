package dev.reeve.control.admission;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.reeve.base.config.AdmissionSettings;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Admission;
import dev.reeve.record.session.Receipt;
import dev.reeve.record.session.Reservations;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.SessionLabel;
import dev.reeve.record.session.Submission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a selected session's message through reserve, decide, and consume or cancel. */
public final class Admissions {
  /** An admitter, and the kind of outbox letter that carries its callbacks if it takes any. */
  private record Seat(Admitter admitter, @Nullable String callbacks) {}

  private static final Logger log = LoggerFactory.getLogger(Admissions.class);
  private static final Duration LOOK_EVERY = Duration.ofMillis(50);
  private static final int MOST_RESERVATIONS = 5;

  private final Reservations reservations;
  private final Outbox outbox;
  private final AdmissionSettings settings;
  private final List<Seat> seats = new CopyOnWriteArrayList<>();

  /** PostgreSQL holds the gate. These only keep this process's senders in their order. */
  private final LoadingCache<SessionId, Semaphore> queues =
      CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(_ -> new Semaphore(1, true)));

  public Admissions(Reservations reservations, Outbox outbox, AdmissionSettings settings) {
    this.reservations = reservations;
    this.outbox = outbox;
    this.settings = settings;
  }

  /**
   * Adds an admitter. Adding it again changes nothing.
   *
   * @param callbacks the kind of its outbox letters, which is stored, or null for none
   */
  public synchronized void add(Admitter admitter, @Nullable String callbacks) {
    var seat = new Seat(admitter, callbacks);
    if (callbacks != null) {
      outbox.routeOutside(callbacks, letter -> deliver(admitter, letter));
    }
    if (!seats.contains(seat)) {
      seats.add(seat);
    }
  }

  /** Adds the bean of an application that embeds Reeve. */
  public void addBean(Admitter admitter) {
    add(admitter, "callback to the admitter");
  }

  public boolean selects(SessionLabel session) {
    return !seats.isEmpty() && !seatsFor(session).isEmpty();
  }

  /**
   * Returns once the message is stored.
   *
   * @param senderGone is asked now and then, on the calling thread
   */
  public Receipt admit(Submission message, RoleCheck checkRole, BooleanSupplier senderGone) {
    Semaphore queue = queues.getUnchecked(message.session());
    Duration patience = settings.ttl().multipliedBy(2);
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      if (!queue.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
        throw crowded();
      }
      try {
        return admit(message, checkRole, senderGone, deadline);
      } finally {
        queue.release();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw unavailable("the wait for it was interrupted");
    }
  }

  static Failure unavailable(String because) {
    return Failure.unavailable(
        "admission_unavailable",
        "The admission policy did not admit the message: " + because + ".");
  }

  private Receipt admit(
      Submission message, RoleCheck checkRole, BooleanSupplier senderGone, long deadline)
      throws InterruptedException {
    int made = 0;
    while (made < MOST_RESERVATIONS && System.nanoTime() < deadline) {
      requirePresent(senderGone);
      switch (reservations.reserve(message, checkRole, settings.ttl())) {
        case Reservations.Offer.Stored(Receipt earlier) -> {
          return earlier;
        }
        case Reservations.Offer.Busy _ -> Thread.sleep(LOOK_EVERY);
        case Reservations.Offer.Reserved reserved -> {
          made++;
          try {
            return decideAndConsume(message, reserved, senderGone);
          } catch (Failure refused) {
            // A stop or a twin of this request got there first, so the policy is asked afresh.
            if (!Reservations.OVERTAKEN.contains(refused.code())) {
              throw refused;
            }
          }
        }
      }
    }
    throw crowded();
  }

  private Receipt decideAndConsume(
      Submission message, Reservations.Offer.Reserved reserved, BooleanSupplier senderGone)
      throws InterruptedException {
    Admission admission = reserved.admission();
    String session = message.session().value();
    try {
      List<Seat> deciders = seatsFor(reserved.session());
      ask(deciders, new Admitter.Request(session, message.text(), admission), senderGone);
      requirePresent(senderGone);
      List<Outbox.Letter> letters = new ArrayList<>();
      Receipt receipt =
          reservations.consume(
              admission.admissionId(),
              message,
              (transaction, stored) -> {
                String letter =
                    Json.write(new Admitter.Admitted(session, stored.messageId(), admission));
                for (Seat seat : deciders) {
                  if (seat.callbacks() != null) {
                    letters.addAll(Outbox.add(transaction, seat.callbacks(), List.of(letter)));
                  }
                }
              });
      outbox.send(letters);
      return receipt;
    } catch (RuntimeException | InterruptedException e) {
      reservations.cancel(message.session(), admission.admissionId());
      throw e;
    }
  }

  /** Returns if every one of them allows it. */
  private void ask(List<Seat> deciders, Admitter.Request request, BooleanSupplier senderGone)
      throws InterruptedException {
    long deadline =
        System.nanoTime() + Math.min(settings.timeout().toNanos(), settings.ttl().toNanos());
    for (Seat seat : deciders) {
      Admitter.Decision decision = await(seat.admitter(), request, deadline, senderGone);
      if (!decision.allowed()) {
        throw new Failure(
            Failure.Kind.FORBIDDEN,
            "admission_denied",
            "The admission policy denied the message"
                + (decision.reason() == null ? "." : ": " + decision.reason()),
            null);
      }
    }
  }

  private Admitter.Decision await(
      Admitter admitter, Admitter.Request request, long deadline, BooleanSupplier senderGone)
      throws InterruptedException {
    var decision = new FutureTask<>(() -> Objects.requireNonNull(admitter.decide(request)));
    Thread.startVirtualThread(decision);
    try {
      while (System.nanoTime() < deadline) {
        try {
          return decision.get(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException _) {
          requirePresent(senderGone);
        }
      }
      throw settings.timeout().compareTo(settings.ttl()) < 0
          ? unavailable("it did not answer in time")
          : Reservations.expired();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Failure known && known.code().equals("admission_unavailable")
          ? known
          : broken(e);
    } finally {
      decision.cancel(true);
    }
  }

  private List<Seat> seatsFor(SessionLabel session) {
    try {
      return seats.stream().filter(seat -> seat.admitter().selects(session)).toList();
    } catch (RuntimeException e) {
      throw broken(e);
    }
  }

  private static void deliver(Admitter admitter, String letter) {
    try {
      admitter.admitted(Json.read(letter, Admitter.Admitted.class));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static void requirePresent(BooleanSupplier senderGone) {
    if (senderGone.getAsBoolean()) {
      throw unavailable("its sender disconnected");
    }
  }

  private static Failure broken(Exception cause) {
    log.warn("The admitter failed, so a message was refused", cause);
    return unavailable("it failed, and Reeve's log has the cause");
  }

  private static Failure crowded() {
    return unavailable("the messages ahead of it took too long");
  }
}
