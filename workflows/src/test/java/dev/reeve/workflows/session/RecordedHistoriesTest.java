package dev.reeve.workflows.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.reeve.workflows.run.RunWorkflowImpl;
import io.temporal.testing.WorkflowReplayer;
import java.io.File;
import org.junit.jupiter.api.Test;

/**
 * Workflows that an earlier release started must go on under this one. A change that alters the
 * workflow's commands needs {@code Workflow.getVersion}, and new histories from target/histories
 * beside the old ones.
 */
class RecordedHistoriesTest {
  @Test
  void everyRecordedHistoryStillReplays() {
    assertThat(new File("src/test/resources/histories").listFiles())
        .isNotEmpty()
        .allSatisfy(history ->
            assertThatNoException()
                .isThrownBy(() ->
                    WorkflowReplayer.replayWorkflowExecution(
                        history, SessionWorkflowImpl.class, RunWorkflowImpl.class)));
  }
}
