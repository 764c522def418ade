package dev.reeve.workflows.session;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The input of a session's workflow. Timings travel with it so that a replay sees the same ones.
 *
 * @param idle how long a session with nothing to do waits before its workflow completes
 * @param glance how long to wait for a head start before an activity adopts it. Null in runs that
 *     began without any
 */
public record SessionStart(
    String sessionId, Duration heartbeatTimeout, Duration idle, @Nullable Duration glance) {}
