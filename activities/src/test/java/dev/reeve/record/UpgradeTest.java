package dev.reeve.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.assembly.Records;
import dev.reeve.base.db.Database;
import dev.reeve.record.approval.Answer;
import dev.reeve.record.budget.Spending;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.History;
import dev.reeve.record.session.Claims;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.SessionId;
import dev.reeve.stack.fixture.TestServers;
import java.time.Clock;
import java.time.LocalDate;
import org.flywaydb.core.Flyway;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Test;

class UpgradeTest {
  private static final SessionId PARKED = new SessionId("parked");

  /** Rows in the formats of schema 1, which are not to be changed. */
  private static final String FIRST_RELEASE =
      """
      insert into journals values ('session/parked', 2);
      insert into sessions (id, role, worktree, pull_request, status, turn, last_turn, last_input, waiting_call, usage)
        values ('parked', 'default', false, false, 'waiting', 1, 1, 1, '3.0',
          '{"calls":0,"inputTokens":0,"outputTokens":0,"cacheReadTokens":0,"cacheWriteTokens":0,"microUsd":0,"unpricedCalls":0}');
      insert into messages values ('parked', 1, 'msg_1', 1, 'new_turn', 'Push it.');
      insert into events (owner, sequence, turn, type, data) values
        ('session/parked', 1, 1, 'turn.started', '{"role":"default","roleDigest":"d","runtime":"native:ollama/qwen3"}'),
        ('session/parked', 2, 1, 'message.received', '{"messageId":"msg_1","input":1,"text":"Push it."}'),
        ('session/parked', 3, 1, 'model.answered', '{"purpose":"agent","runtime":"native:ollama/qwen3","text":"","toolCalls":[{"id":"c","name":"shell","arguments":"{}"}],"usage":{"calls":1,"inputTokens":100,"outputTokens":10,"cacheReadTokens":0,"cacheWriteTokens":0,"microUsd":300,"unpricedCalls":0},"truncated":false}'),
        ('session/parked', 4, 1, 'approval.requested', '{"call":"3.0","approvalId":"ap_1","summary":"git push","digest":"e","verdict":{"effect":"ask","source":"rule","reason":"A rule asks."}}');
      insert into approvals (id, kind, dedup_key, request) values ('ap_1', 'action', 'k',
        '{"kind":"action","subject":"git push","capabilities":["start_process"],"hosts":[],"reason":"A rule asks."}');
      insert into waiters (owner, call, approval_id, joined_version) values ('session/parked', '3.0', 'ap_1', 1);
      insert into daily_spend values ('default', '2027-01-01', 1, 1, 110, 300);
      """;

  @Test
  void aTurnThatTheFirstReleaseParkedIsAnsweredAndResumedAndItsSpendingIsKept() {
    String url = TestServers.shared().newDatabase();
    Flyway.configure().dataSource(url, null, null).target("1").load().migrate();
    try (var old = DSL.using(url)) {
      old.connection(connection -> connection.createStatement().execute(FIRST_RELEASE));
    }

    try (var database = new Database(url)) {
      Records records = Records.on(database, Stores.BUS, Clock.systemUTC());
      records.outbox().route("wake", _ -> {});
      assertThat(records.sessions().get(PARKED).approvalId()).isEqualTo("ap_1");

      records
          .decisions()
          .decide("ap_1", new Answer(Answer.Choice.APPROVE, null, null, null, null, "test"));
      HeldTurn turn = ((Claims.Offer.Held) records.claims().claim(PARKED)).turn();
      History history = records.journal().open(turn.claim(), turn.number()).history();

      assertThat(history.requests()).containsExactly("Push it.");
      assertThat(history.call("3.0")).isInstanceOf(CallState.Asked.class);
      assertThat(history.usage().tokens()).isEqualTo(110);
      assertThat(records.budgets().spending().report(Spending.By.ROLE, LocalDate.EPOCH).items())
          .containsExactly(new Spending.Row("default", 1, 110, 300, 0, 0));
      records.journal().close();
    }
  }
}
