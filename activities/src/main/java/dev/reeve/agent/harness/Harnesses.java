package dev.reeve.agent.harness;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs each turn on the harness that its runtime names. */
public final class Harnesses implements Harness {
  private final Harness own;
  private final Function<String, @Nullable Harness> vendors;

  public Harnesses(Harness own, Function<String, @Nullable Harness> vendors) {
    this.own = own;
    this.vendors = vendors;
  }

  @Override
  public Outcome run(Turn turn) throws InterruptedException {
    String name = turn.runtime().harness();
    return (name.equals("native") ? own : requireNonNull(vendors.apply(name), name)).run(turn);
  }
}
