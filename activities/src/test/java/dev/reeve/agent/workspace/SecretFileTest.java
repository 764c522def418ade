package dev.reeve.agent.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SecretFileTest {
  @Test
  void templatesAndPublicKeysAreNoSecrets() {
    assertThat(List.of(".env", ".env.local", ".env.production.local", "id_rsa", "site.p12"))
        .allMatch(name -> SecretFile.at("", name) == SecretFile.WHOLE);
    assertThat(
            List.of(
                ".env.example",
                ".env.local.sample",
                ".env.template",
                "id_rsa.pub",
                "config",
                "jks"))
        .allMatch(name -> SecretFile.at("", name) == null);
    assertThat(SecretFile.KEY.redact("-----BEGIN CERTIFICATE-----")).isNotEmpty();
    assertThat(SecretFile.KEY.redact("-----BEGIN EC PRIVATE KEY-----")).isEmpty();
  }

  @Test
  void settingsLoseOnlyTheirLiteralCredentials() {
    String harmless =
        "registry=https://r.example/\r\n//r.example/:_authToken=${TOKEN}\r\nurl = git@h:a/b";

    assertThat(SecretFile.SETTINGS.redact(harmless)).isEqualTo(harmless);
    assertThat(
            SecretFile.SETTINGS.redact(
                """
                //r.example/:_authToken="abc"
                _auth = YTpi
                password: abc
                \textraheader = AUTHORIZATION: basic YTpi
                url = https://me:p@ss@h.example/a@b
                """))
        .isEqualTo("url = https://h.example/a@b\n");
  }

  @Test
  void yarnsSettingsLoseTheirCredentialsToo() {
    String harmless = "npmAuthToken: \"${TOKEN:-}\"\nnpmScopes:\n  a:\n    npmAlwaysAuth: true\n";

    assertThat(SecretFile.at("web", ".yarnrc.yml")).isEqualTo(SecretFile.SETTINGS);
    assertThat(
            SecretFile.SETTINGS.redact(
                harmless + "    npmAuthToken: >-\n      abc\n    npmAuthIdent: 'me:abc'\nx: y\n"))
        .isEqualTo(harmless + "x: y\n");
  }
}
