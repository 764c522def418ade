package dev.reeve.base.failure;

import com.google.common.base.Throwables;
import java.nio.file.Path;

/** Tells a full disk from a defect or an outage. */
public final class FullDisk {
  public static final String CODE = "disk_full";

  /** Leaves the turns that are running room to end, and the user room to delete. */
  private static final long RESERVE_MIB = 64;

  private FullDisk() {}

  public static boolean isNear(Path home) {
    return home.toFile().getUsableSpace() < RESERVE_MIB << 20;
  }

  /** Throws unless there is room for new work. */
  public static void requireRoom(Path home) {
    if (isNear(home)) {
      throw failure();
    }
  }

  /** Java and PostgreSQL both pass on the C library's words for it. */
  public static boolean caused(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .map(cause -> String.valueOf(cause.getMessage()))
        .anyMatch(text ->
            text.contains("No space left on device") || text.contains("Disk quota exceeded"));
  }

  public static Failure failure() {
    return Failure.unavailable(
        CODE,
        "The disk that holds Reeve's data is full, or has less than the %d MiB that new work needs. What was acknowledged is kept. Free some space, and try again."
            .formatted(RESERVE_MIB));
  }
}
