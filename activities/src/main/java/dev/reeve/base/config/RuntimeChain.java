package dev.reeve.base.config;

import static java.util.stream.Collectors.joining;

import dev.reeve.base.failure.Failure;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A runtime string: {@code harness:provider/model}, with fallbacks after {@code " > "}. */
public record RuntimeChain(List<Link> links) {
  private static final List<String> HARNESSES =
      List.of("native", "claude", "codex", "opencode", "runner");

  /** Stands for the runtime of a step that runs a command or a tool, and asks no model. */
  public static final String NO_MODEL = "native:none/none";

  private static final Pattern LINK = Pattern.compile("([\\w-]+):([\\w.-]+)/(\\S+)");

  /** One runtime. The model's name may itself hold slashes and colons. */
  public record Link(String harness, String provider, String model) {
    @Override
    public String toString() {
      return harness + ":" + provider + "/" + model;
    }
  }

  /**
   * Checks the form alone.
   *
   * @throws Failure {@code invalid_runtime}
   */
  public static RuntimeChain parse(String text) {
    return new RuntimeChain(Arrays.stream(text.split(">", -1)).map(RuntimeChain::link).toList());
  }

  /**
   * Returns this chain if it can run on those providers.
   *
   * @throws Failure {@code invalid_runtime}
   */
  public RuntimeChain usableWith(Collection<String> providers) {
    for (Link link : links) {
      requireKnown("harness", link.harness(), HARNESSES);
      requireKnown("provider", link.provider(), providers);
    }
    if (links.stream().distinct().count() < links.size()) {
      throw invalid("a runtime stands twice in " + this + ".");
    }
    return this;
  }

  public Link first() {
    return links.getFirst();
  }

  @Override
  public String toString() {
    return links.stream().map(Link::toString).collect(joining(" > "));
  }

  private static Link link(String text) {
    Matcher parts = LINK.matcher(text.strip());
    if (!parts.matches()) {
      throw invalid("a runtime is harness:provider/model, such as native:ollama/qwen3:8b.");
    }
    return new Link(parts.group(1), parts.group(2), parts.group(3));
  }

  private static void requireKnown(String kind, String name, Collection<String> known) {
    if (!known.contains(name)) {
      throw invalid("unknown " + kind + " \"" + name + "\". " + Suggestion.among(name, known));
    }
  }

  private static Failure invalid(String problem) {
    return Failure.invalid("invalid_runtime", problem);
  }
}
