package dev.reeve.agent.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistriesTest {
  private static final String PACKAGE = "{\"dependencies\": {\"a\": \"1\"}}";

  @TempDir Path home;
  private Setup setup;

  @BeforeEach
  void start() {
    setup = new Setup(home);
  }

  @Test
  void npmPrefersAVariableThenTheProjectThenTheUserThenItsDefault() throws Exception {
    assertThat(setup.project("web/package.json", PACKAGE).hosts()).containsExactly("npm.default");
    assertThat(setup.user(".npmrc", "registry=https://user.example").hosts())
        .containsExactly("user.example");
    assertThat(setup.project(".npmrc", "\uFEFFregistry=http://LocalHost:4873\r\n").hosts())
        .containsExactly("127.0.0.1:4873");
    assertThat(setup.variable("npm_config_registry", "http://env.example.").hosts())
        .containsExactly("env.example:80");
  }

  @Test
  void whatNpmLockedAtItsDefaultComesFromTheConfiguredRegistry() throws Exception {
    setup
        .user(".npmrc", "registry=https://user.example")
        .project("package.json", PACKAGE)
        .project("package-lock.json", "https://npm.default\nhttps://locked.example");

    assertThat(setup.hosts()).containsExactly("user.example", "locked.example");
  }

  @Test
  void onlyTheManagersInUseCountAndOnlyDependenciesMakeThemNeeded() throws Exception {
    setup.user(".npmrc", "registry=https://user.example").variable("PIP_INDEX_URL", "https://p.x");
    assertThat(setup.hosts()).isEmpty();

    setup.project("package.json", "{\"dependencies\": {}}");
    assertThat(setup.hosts()).containsExactly("user.example");
    assertThat(setup.needs().registries().needed()).isFalse();
    assertThat(setup.project("a/package.json", PACKAGE).needs().registries().needed()).isTrue();
  }

  @Test
  void mavenAppliesMirrorsToTheRepositoriesThatAreActive() throws Exception {
    setup.project(
        "pom.xml",
        """
        <project>
          <name>Caf&eacute;</name>
          <properties><base>https://pom.example</base></properties>
          <repositories><repository><id>own</id><url>${base}/x</url></repository></repositories>
          <distributionManagement><repository><url>https://up.example</url></repository></distributionManagement>
          <profiles><profile><repositories>
            <repository><id>idle</id><url>https://idle.example</url></repository>
          </repositories></profile></profiles>
        </project>
        """);
    assertThat(setup.hosts()).containsExactly("pom.example", "maven.default");

    assertThat(setup.user(".m2/settings.xml", mirror("external:*, !own")).hosts())
        .containsExactly("pom.example", "mirror.example");
    assertThat(setup.user(".m2/settings.xml", mirror("*")).hosts())
        .containsExactly("mirror.example");

    setup
        .project(".mvn/maven.config", "-B\n--settings=.mvn/settings.xml")
        .project(".mvn/settings.xml", mirror("own"))
        .project(
            ".mvn/wrapper/maven-wrapper.properties", "distributionUrl=https\\://dist.example/");
    assertThat(setup.hosts()).containsExactly("mirror.example", "maven.default", "dist.example");
  }

  @Test
  void aPomCanNeitherReadAFileNorExhaustTheParser() throws IOException {
    Path secret = Files.writeString(home.resolve("secret"), "leaked");
    String entity = "<!DOCTYPE a [<!ENTITY x SYSTEM '%s'>]><a>&x;</a>".formatted(secret.toUri());

    assertThat(Xml.parse(entity).map(Xml::text).orElse("")).isEmpty();
    assertThat(Xml.parse("<a>".repeat(50_000) + "</a>".repeat(50_000))).isEmpty();
  }

  @Test
  void gradleOffersWhereItFetchesAndNotWhereItPublishes() throws Exception {
    setup.project(
        "build.gradle.kts",
        """
        repositories {
          mavenCentral()
          maven("https://a.example/m")
          maven { name = "b"; url = uri("https://b.example/m") }
          maven { url 'https://c.example/m' }
          // maven("https://old.example")
        }
        publishing {
          repositories { maven { url = uri("https://up.example") } }
        }
        """);

    assertThat(setup.hosts())
        .containsExactly("a.example", "b.example", "c.example", "maven.default");
  }

  @Test
  void pipReadsItsRequirements() throws Exception {
    setup.project(
        "requirements.txt", "# https://no.example\na==1\n-e ../lib\nb @ git+ssh://git@h/b");
    assertThat(setup.hosts()).containsExactly("pip.default");
    assertThat(setup.needs().overSsh).containsExactly("requirements.txt");
    assertThat(setup.needs().outside).containsExactly("../lib (requirements.txt)");

    setup.project(
        "requirements-dev.txt", "-i https://a.example\n--extra-index-url=https://b.example");
    assertThat(setup.variable("PIP_INDEX_URL", "https://env.example").hosts())
        .containsExactlyInAnyOrder("env.example", "a.example", "b.example");
  }

  @Test
  void cargoFollowsReplacementsAndKnowsNoDefault() throws Exception {
    setup.project(
        "crates/a/Cargo.toml",
        """
        [dependencies]
        x = "1"
        y = { git = "https://git.example/y" }
        z = { path = "../z" }
        """);
    assertThat(setup.hosts()).containsExactly("git.example");
    assertThat(setup.needs().outside).isEmpty();

    setup
        .user(".cargo/config.toml", "source.ours.registry = 'sparse+https://crates.example/'")
        .project(".cargo/config.toml", "source.crates-io.replace-with = 'ours'");
    assertThat(setup.hosts()).containsExactly("crates.example", "git.example");
  }

  @Test
  void aCardStaysReadable() throws Exception {
    for (int scope = 0; scope < 100; scope++) {
      setup.project(scope + "/package.json", PACKAGE);
      setup.project(scope + "/.npmrc", "registry=https://host" + scope + ".example");
    }

    assertThat(setup.hosts()).hasSize(20);
  }

  private static String mirror(String of) {
    return """
    <settings><mirrors><mirror>
      <id>m</id><mirrorOf>%s</mirrorOf><url>https://mirror.example</url>
    </mirror></mirrors></settings>
    """
        .formatted(of);
  }
}
