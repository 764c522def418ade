package dev.reeve.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.resource.brain.Roles;
import dev.reeve.sandbox.Mount;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class FurnishingsTest {
  @AutoClose private JailedSession session;

  @Test
  void theOperatorsVariablesWinOverAFeaturesAndTheProxysOverBoth(@TempDir Path root)
      throws Exception {
    var configured =
        Map.of("A", "operator", "HTTPS_PROXY", "operator", "JAVA_TOOL_OPTIONS", "-Db=operator");
    session = new JailedSession(root, List.of(), List.of(), configured);
    session.role = Roles.with("network: ask");
    session.jails.furnishWith((_, jail) -> {
      jail.variable("A", "feature");
      jail.variable("B", "feature");
      jail.javaProperty("a", "it's \"a b\" \\");
      jail.javaProperty("b", "feature");
    });

    String output =
        session.shell("echo $A $B $HTTPS_PROXY; java -XshowSettings:properties -version").output();

    assertThat(output)
        .startsWith("operator feature http://127.0.0.1:3128\n")
        .contains(" a = it's \"a b\" \\\n", " b = operator\n", "https.proxyPort = 3128\n");
  }

  @Test
  void theFileToolsSayThatAPathIsMasked(@TempDir Path root) throws Exception {
    session = new JailedSession(root);
    session.prepare("mkdir keys; echo secret | tee .env keys/id; ln -s .env link");
    session.jails.furnishWith((_, jail) ->
        List.of(".env", "keys", "gone")
            .forEach(name -> jail.hide(session.workspace.resolve(name))));

    for (String path : List.of(".env", "link", "keys/id", "keys/new")) {
      var arguments = Map.of("path", path, "content", "x", "old_text", "s", "new_text", "x");
      for (String tool : List.of("read_file", "write_file", "edit_file")) {
        assertThatThrownBy(() -> session.call(tool, arguments)).hasMessageContaining("is masked");
      }
    }
    assertThat(session.call("write_file", Map.of("path", "gone", "content", "x")).output())
        .startsWith("Wrote");
  }

  @Test
  void theCacheAndAConfiguredDirectoryAreWritable(@TempDir Path root) throws Exception {
    Path data = Files.createDirectory(root.resolve("data"));
    session = new JailedSession(root, List.of(), List.of(data), Map.of());
    Path cache = session.workplace.cache();
    session.jails.furnishWith((_, jail) -> jail.mount(Mount.writable(cache)));

    session.prepare("echo a | tee '%s/file' '%s/file'".formatted(data, cache));

    assertThat(data.resolve("file")).hasContent("a");
    assertThat(cache.resolve("file")).hasContent("a");
  }

  @Test
  void noHomeNorTheToolsNorTheRootCanBeMadeWritable(@TempDir Path root) throws Exception {
    Path link = Files.createSymbolicLink(root.resolve("link"), root.resolve("reeve"));
    Path tools = Path.of(System.getenv("REEVE_TOOLS"));
    for (Path path :
        List.of(
            Path.of("/"), root, root.resolve("reeve/brain"), link, tools, tools.resolve("bin"))) {
      session = new JailedSession(root, List.of(), List.of(path), Map.of());

      assertThatThrownBy(session.jails::probe)
          .hasMessageStartingWith("sandbox.writable in reeve.yaml lists " + path);
    }
  }
}
