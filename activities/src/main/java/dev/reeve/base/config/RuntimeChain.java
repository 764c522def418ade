package dev.reeve.base.config;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A runtime string: {@code harness:provider/model}, with fallbacks after {@code " > "}. */
public record RuntimeChain(List<Link> links) {
  /** One runtime. The model's name may itself hold slashes and colons. */
  public record Link(String harness, String provider, String model) {
    @Override
    public String toString() {
      return harness + ":" + provider + "/" + model;
    }
  }

  public Link first() {
    return links.getFirst();
  }

  @Override
  public String toString() {
    return links.stream().map(Link::toString).collect(joining(" > "));
  }
}
