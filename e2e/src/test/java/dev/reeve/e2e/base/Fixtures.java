package dev.reeve.e2e.base;

import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What test classes share, and JUnit closes after the last of them. */
public final class Fixtures {
  /** Holds one fixture at most, and knows the class that last asked for it. */
  private static final class Seat implements AutoCloseable {
    private AutoCloseable fixture;
    private Class<?> user;

    @Override
    public void close() {
      AutoCloseable leaving = fixture;
      fixture = null;
      if (leaving != null) {
        Unchecked.get(() -> {
          leaving.close();
          return true;
        });
      }
    }
  }

  private Fixtures() {}

  /** With several forks Surefire executes each class alone, so the root's store would not last. */
  public static <T> T shared(ExtensionContext context, Class<T> type, Supplier<T> create) {
    return context
        .getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(type, _ -> create.get(), type);
  }

  /** For classes that follow one another. Idle, a Reeve's quick sweeps cost more than a start. */
  public static <T extends AutoCloseable> T passing(
      ExtensionContext context, Class<T> type, Supplier<T> create) {
    Seat seat = shared(context, Seat.class, Seat::new);
    if (!type.isInstance(seat.fixture)) {
      seat.close();
      seat.fixture = create.get();
    }
    seat.user = context.getRequiredTestClass();
    return type.cast(seat.fixture);
  }

  /** Closes the {@link #passing} fixture of an earlier class. */
  public static void moveOn(ExtensionContext context) {
    Seat seat = shared(context, Seat.class, Seat::new);
    if (!context.getRequiredTestClass().equals(seat.user)) {
      seat.close();
    }
  }
}
