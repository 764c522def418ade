package dev.reeve.record.action;

import com.fasterxml.jackson.annotation.JsonIgnore;

/** What policy made of one action, which layer decided, and why. */
public record Verdict(Effect effect, Source source, String reason) {
  /** In rising order of strictness. */
  public enum Effect {
    ALLOW,
    ASK,
    DENY
  }

  /** The layer that decided. */
  public enum Source {
    ENVELOPE,
    RULE,
    PROFILE,
    MODEL,
    UNCERTAINTY,
    EXEMPT,
    GRANT,
    APPROVAL,
    BUDGET,
    RECOVERY,
    PROXY
  }

  /** Whether a person, or a person's silence, decided. */
  @JsonIgnore
  public boolean isByPerson() {
    return source == Source.APPROVAL || source == Source.GRANT;
  }

  public static Verdict allow(Source source, String reason) {
    return new Verdict(Effect.ALLOW, source, reason);
  }

  public static Verdict ask(Source source, String reason) {
    return new Verdict(Effect.ASK, source, reason);
  }

  public static Verdict deny(Source source, String reason) {
    return new Verdict(Effect.DENY, source, reason);
  }
}
