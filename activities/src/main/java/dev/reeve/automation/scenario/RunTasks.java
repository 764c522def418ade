/** The run workflow's activities. */
public record RunTasks(Runs runs) implements RunActivities {
  @Override
  public Standing advanceRun(String runId) {
    return SessionTasks.guarded(RunPlace.OWNER_PREFIX + runId, Standing.of(Progress.IDLE), () -> runs.advance(runId));
  }

  @Override
  public void stopRun(String runId) {
    var _ = SessionTasks.guarded(RunPlace.OWNER_PREFIX + runId, false, () -> runs.stop(runId).endedAt() != null);
  }
}
