package dev.reeve.record.access;

import static dev.reeve.migrations.jooq.Tables.API_TOKENS;
import static dev.reeve.migrations.jooq.Tables.TELEGRAM_CODES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.redis.OneShots;
import dev.reeve.record.Stores;
import java.time.Instant;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokensTest {
  private final Tokens tokens = new Tokens(Stores.DATABASE, Stores.BUS);
  private final String name = Stores.freshName();

  @Test
  void aNameHasOneLiveTokenWhoseValueIsNotStored() {
    String first = tokens.create(name.toUpperCase(Locale.ROOT), Level.VIEWER, "operator").token();
    assertThat(tokens.bearerOf(first).map(Bearer::name)).contains(name);
    assertThatThrownBy(() -> tokens.create(name, Level.OPERATOR, "operator"))
        .hasMessageContaining("Revoke it first");

    tokens.revoke(name, "operator");
    tokens.revoke(name, "operator");
    String second = tokens.create(name, Level.APPROVER, "operator").token();

    assertThat(tokens.bearerOf(first)).isEmpty();
    assertThat(tokens.bearerOf(second).map(Bearer::level)).contains(Level.APPROVER);
    assertThat(Stores.DATABASE.sql().fetch(API_TOKENS).formatCSV())
        .contains(name)
        .doesNotContain(first.substring(4), second.substring(4));
  }

  @Test
  void revokingAnOperatorEndsAnUnusedPairingCodeOfTheBot() {
    var sql = Stores.DATABASE.sql();
    sql.insertInto(TELEGRAM_CODES).values(name, Instant.now().plusSeconds(600)).execute();
    var _ = tokens.create(name, Level.APPROVER, "operator");
    tokens.revoke(name, "operator");
    assertThat(sql.fetchValues(TELEGRAM_CODES.DIGEST)).contains(name);

    var _ = tokens.create(name, Level.OPERATOR, "operator");
    tokens.revoke(name, "operator");

    assertThat(sql.fetchValues(TELEGRAM_CODES.DIGEST)).doesNotContain(name);
  }

  @Test
  void aTokenIsRevokedByItsValueToo() {
    String value = tokens.create(name, Level.VIEWER, "operator").token();

    tokens.revoke(value, "operator");

    assertThat(tokens.bearerOf(value)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "Operator", "temporal", "telegram:42", "al ice", "аlice", "a\n", ".."})
  void noNameCanPoseAsAnother(String posing) {
    assertThatThrownBy(() -> tokens.create(posing, Level.VIEWER, "operator"))
        .isInstanceOfSatisfying(
            Failure.class, failure -> assertThat(failure.code()).isEqualTo("invalid_name"));
  }

  @Test
  void anUnlockCodeGivesItsOwnTokenOnce() {
    var codes = new UnlockCodes(new OneShots(Stores.BUS.redis()));
    String code = codes.issue("first").code();
    codes.issue("second");

    assertThat(codes.redeem("")).isEmpty();
    assertThat(codes.redeem(code)).contains("first");
    assertThat(codes.redeem(code)).isEmpty();
  }
}
