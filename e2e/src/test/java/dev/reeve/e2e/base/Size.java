package dev.reeve.e2e.base;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** How big a test is: quick under {@code ./dev test}, and full under {@code ./dev accept}. */
public final class Size {
  private Size() {}

  public static <T> T of(T quick, T full) {
    return "full".equals(System.getProperty("reeve.accept")) ? full : quick;
  }

  public static <T> List<T> copies(int quick, int full, Supplier<T> one) {
    return Stream.generate(one).limit(of(quick, full)).toList();
  }
}
