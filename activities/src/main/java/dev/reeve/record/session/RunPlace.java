/**
 * What a session has from the scenario run that it works for.
 *
 * @param workspace the run whose workspace it shares with the other steps
 * @param revision of the brain, for each of its turns
 */
public record RunPlace(String run, String workspace, String revision) {
  /** Starts the name of a run's journal and workflow. */
  public static final String OWNER_PREFIX = "run/";

  static @Nullable RunPlace of(SessionsRecord session) {
    return session.getRunPlace() == null ? null : Json.read(session.getRunPlace(), RunPlace.class);
  }
}
