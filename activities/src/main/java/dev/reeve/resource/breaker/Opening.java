package dev.reeve.resource.breaker;

import java.time.Instant;

/**
 * Why a runtime is not to be called.
 *
 * @param until when one call may try it again
 */
public record Opening(Instant until, String reason) {}
