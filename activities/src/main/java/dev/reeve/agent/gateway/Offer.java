package dev.reeve.agent.gateway;

/** Tools that a CLI is shown, and the results that it may fetch. Only a gateway adds any. */
public sealed class Offer permits Gateway {
  private final Catalog catalog;
  private final Results results = new Results();

  public Offer(Catalog catalog) {
    this.catalog = catalog;
  }

  /** A CLI reads this once, so it can serve another turn only if that has an equal one. */
  public Catalog catalog() {
    return catalog;
  }

  Results results() {
    return results;
  }
}
