package dev.reeve.automation.trial;

import org.jspecify.annotations.Nullable;

/**
 * A request for a comparison.
 *
 * @param key the same key again gives the same comparison
 * @param project whose skills the trials have, and whose past runs an A/B takes
 * @param incumbent a revision of the brain. Null measures the candidate alone
 * @param candidate by default the project's pin, or else the brain as it is now
 * @param runtime replaces that of every role
 * @param owner a workflow to wake at the end
 */
public record Request(
    @Nullable String key,
    Subject subject,
    @Nullable String project,
    @Nullable String incumbent,
    @Nullable String candidate,
    @Nullable String runtime,
    @Nullable String owner) {}
