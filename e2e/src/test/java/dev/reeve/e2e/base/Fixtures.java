package dev.reeve.e2e.base;

import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;

/** What test classes share, and JUnit closes after the last of them. */
public final class Fixtures {
  private Fixtures() {}

  /** With several forks Surefire executes each class alone, so the root's store would not last. */
  public static <T> T shared(ExtensionContext context, Class<T> type, Supplier<T> create) {
    return context
        .getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(type, _ -> create.get(), type);
  }
}
