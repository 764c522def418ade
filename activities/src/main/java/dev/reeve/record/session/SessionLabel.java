package dev.reeve.record.session;

import org.jspecify.annotations.Nullable;

/** What a session is known by outside Reeve. None of it ever changes. */
public record SessionLabel(SessionId id, String role, @Nullable String project) {
  public static SessionLabel of(Session session) {
    return new SessionLabel(new SessionId(session.id()), session.role(), session.project());
  }
}
