package dev.reeve.workflows.session;

import java.time.Duration;

/**
 * The input of a session's workflow. Timings travel with it so that a replay sees the same ones.
 *
 * @param idle how long a session with nothing to do waits before its workflow completes
 */
public record SessionStart(String sessionId, Duration heartbeatTimeout, Duration idle) {}
