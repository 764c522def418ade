package dev.reeve.base.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.reeve.base.json.Json;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSchemaTest {
  @ParameterizedTest
  @ValueSource(strings = {"1e308", "-1e30", "1e999999999", "1e-999999999", "99999999999999999999"})
  @Timeout(value = 20, threadMode = SEPARATE_THREAD)
  void anEnormousNumberIsAProblemLikeAnyOther(String number) {
    var schema =
        new JsonSchema(Json.MAPPER.readTree("{\"type\":\"integer\",\"minimum\":1,\"maximum\":9}"));

    assertThat(schema.problems(Json.MAPPER.readTree(number))).isNotEmpty();
  }
}
