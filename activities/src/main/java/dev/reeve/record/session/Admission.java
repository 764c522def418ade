package dev.reeve.record.session;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What will become of a message if it is allowed. It is frozen when it is reserved.
 *
 * @param inputSequence rises within a session, and is never given out twice
 * @param lineageId new with each {@code NEW_TURN}, and kept until the session is idle again
 * @param activeResponseId the open turn, as {@code session/turn}, or null if there is none
 */
@JsonInclude(JsonInclude.Include.ALWAYS)
public record Admission(
    String admissionId,
    long inputSequence,
    Disposition disposition,
    String lineageId,
    @Nullable String activeResponseId) {}
