package dev.reeve.agent.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CarriedSettingsTest {
  @TempDir Path home;

  @Test
  void npmGetsRegistriesAndReferencesToGrantedSecrets() throws IOException {
    var setup =
        new Setup(home)
            .user(
                ".npmrc",
                """
                \uFEFFregistry = "https://me:hunter2@npm.example/all/"
                ; registry=https://old.example/
                @acme:registry=https://acme.example/@acme/ # ours
                //npm.example/all/:_authToken=hunter2
                //acme.example/:_authToken=${GRANTED}
                //other.example/:_authToken=${NOT_GRANTED}
                //mixed.example/:_authToken=hunter2${GRANTED}
                _auth=hunter2
                """
                    .replace("\n", "\r\n"))
            .variable("NPM_CONFIG_REGISTRY", "https://hunter2@env.example/?key=hunter2");

    JailSettings jail = setup.carried("GRANTED");

    assertThat(jail.file("npmrc"))
        .isEqualTo(
            """
            registry=https://npm.example/all/
            @acme:registry=https://acme.example/@acme/
            //acme.example/:_authToken=${GRANTED}
            """);
    assertThat(jail.variables).containsEntry("npm_config_registry", "https://env.example/");
  }

  @Test
  void mavenGetsMirrorsAndRepositoriesButNoPassword() throws IOException {
    var setup =
        new Setup(home)
            .user(
                ".m2/settings.xml",
                """
                <?xml version="1.0"?>
                <settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
                  <proxies><proxy><host>office</host><password>hunter2</password></proxy></proxies>
                  <servers>
                    <server><id>all</id><username>me</username><password>hunter2</password></server>
                    <server><id>a</id><username>bot</username><password>${env.GRANTED}</password>
                      <passphrase>hunter2</passphrase></server>
                    <server><id>b</id><configuration><httpHeaders>
                      <property><name>Authorization</name><value>Bearer ${env.GRANTED}</value></property>
                      <property><name>Key</name><value>hunter2</value></property>
                    </httpHeaders></configuration></server>
                  </servers>
                  <mirrors><mirror><id>all</id><mirrorOf>central</mirrorOf>
                    <url>https://me:hunter2@mirror.example/r&amp;d</url></mirror></mirrors>
                  <profiles><profile><id>work</id>
                    <properties><base>https://a.example</base><gpg>hunter2</gpg></properties>
                    <repositories><repository><id>a</id><url>${base}/x</url></repository></repositories>
                  </profile></profiles>
                  <activeProfiles><activeProfile>work</activeProfile></activeProfiles>
                </settings>
                """);

    String text = setup.carried("GRANTED").file(".m2/settings.xml");

    Xml settings = Xml.parse(text).orElseThrow();
    assertThat(text).doesNotContain("hunter2", "office").contains("Bearer ${env.GRANTED}");
    assertThat(settings.at("mirrors", "mirror", "url")).isEqualTo("https://mirror.example/r&d");
    assertThat(settings.all("servers", "server", "id").map(Xml::text)).containsExactly("a", "b");
    assertThat(new MavenSettings(settings).activeRepositories().map(it -> it.at("url")))
        .containsExactly("https://a.example/x");
  }

  @Test
  void pipAndCargoGetTheirIndexesButNoLogin() throws IOException {
    JailSettings jail =
        new Setup(home)
            .user(
                ".config/pip/pip.conf",
                """
                [global]
                index_url: https://me:hunter2@pip.example/simple
                proxy = http://me:hunter2@office
                [install]
                extra-index-url =
                    https://hunter2@a.example/
                    https://b.example/
                """)
            .user(
                ".cargo/config.toml",
                """
                source.crates-io.replace-with = "ours"
                registry.token = "hunter2"
                [registries]
                ours = { index = "sparse+https://me:hunter2@crates.example/", token = "hunter2" }
                """)
            .variable("CARGO_REGISTRIES_OURS_TOKEN", "hunter2")
            .carried();

    assertThat(jail.files + " " + jail.variables).doesNotContain("hunter2");
    assertThat(Ini.python(jail.file("pip.conf")))
        .containsEntry("global.index-url", "https://pip.example/simple")
        .containsEntry("install.extra-index-url", "https://a.example/ https://b.example/");
    assertThat(Toml.lenient(jail.file(Cargo.FILE)).at("/registries/ours/index").asString())
        .isEqualTo("sparse+https://crates.example/");
  }

  @Test
  void aBrokenFileIsNamedAndNotQuoted() throws IOException {
    var setup = new Setup(home).user(".m2/settings.xml", "<settings>hunter2</wrong>");

    assertThatThrownBy(setup::carried).hasMessage(home + "/.m2/settings.xml is not XML.");
  }

  @Test
  void aLinkThatAnAgentLeftInItsHomeIsNotFollowed(@TempDir Path outside) throws IOException {
    Files.createSymbolicLink(home.resolve(".m2"), outside);
    Files.createSymbolicLink(home.resolve(".mavenrc"), outside.resolve("missing"));

    SettingsFiles.linkFrom(home);

    assertThat(outside).isEmptyDirectory();
  }
}
