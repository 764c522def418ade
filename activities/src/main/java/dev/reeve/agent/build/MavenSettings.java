package dev.reeve.agent.build;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A settings.xml. */
record MavenSettings(Xml root) {
  static final MavenSettings EMPTY = new MavenSettings(Xml.leaf("settings", ""));

  private static final Pattern PROPERTY = Pattern.compile("\\$\\{([\\w.-]{1,200})}");
  private static final int MOST_REPLACEMENTS = 8;
  private static final int LONGEST_ADDRESS = 2048;

  /** The repositories of a POM or a profile, with the properties in their addresses filled in. */
  static Stream<Xml> repositories(Xml holder, Map<String, String> properties) {
    return Stream.concat(
            holder.all("repositories", "repository"),
            holder.all("pluginRepositories", "pluginRepository"))
        .map(repository -> withUrl(repository, filled(repository.at("url"), properties)));
  }

  static Map<String, String> properties(Stream<Xml> holders) {
    return holders
        .flatMap(holder -> holder.all("properties"))
        .flatMap(properties -> properties.children().stream())
        .collect(toMap(Xml::name, Xml::text, (first, _) -> first));
  }

  /** Only what chooses registries, with the jail's proxy in place of the user's. */
  MavenSettings forJail(JailSettings jail) {
    Stream<Xml> mirrors =
        root.all("mirrors", "mirror").map(it -> withUrl(it, jail.withoutLogins(it.at("url"))));
    return new MavenSettings(
        Xml.of(
            "settings",
            Stream.concat(
                Stream.of(
                    Xml.of("proxies", Stream.of("http", "https").map(MavenSettings::proxy)),
                    Xml.of("servers", root.all("servers", "server").flatMap(it -> login(it, jail))),
                    Xml.of("mirrors", mirrors),
                    Xml.of("profiles", profiles().map(it -> profileForJail(it, jail)))),
                root.only("activeProfiles", "pluginGroups"))));
  }

  Stream<Xml> activeRepositories() {
    List<String> listed = root.all("activeProfiles", "activeProfile").map(Xml::text).toList();
    return profiles()
        .filter(it -> listed.contains(it.at("id")) || isActiveByDefault(it))
        .flatMap(profile -> repositories(profile, properties(Stream.of(profile))));
  }

  static boolean isActiveByDefault(Xml profile) {
    return profile.at("activation", "activeByDefault").equals("true");
  }

  /** Where Maven goes for this repository, unless that is blocked. */
  Optional<String> address(Xml repository) {
    List<Xml> mirrors = root.all("mirrors", "mirror").toList();
    Xml chosen =
        Stream.concat(
                mirrors.stream().filter(it -> it.at("mirrorOf").equals(repository.at("id"))),
                mirrors.stream().filter(it -> covers(it.at("mirrorOf"), repository)))
            .findFirst()
            .orElse(repository);
    return chosen.at("blocked").equals("true") ? Optional.empty() : Optional.of(chosen.at("url"));
  }

  private static boolean covers(String patterns, Xml repository) {
    String url = repository.at("url");
    boolean isExternal =
        !url.startsWith("file:")
            && Addresses.endpoint(url).filter(it -> it.host().equals(Addresses.LOOPBACK)).isEmpty();
    boolean covered = false;
    for (String pattern : Splitter.on(',').trimResults().split(patterns)) {
      if (pattern.equals(repository.at("id")) || pattern.equals("!" + repository.at("id"))) {
        return !pattern.startsWith("!");
      }
      covered |=
          pattern.equals("*")
              || (pattern.equals("external:*") && isExternal)
              || (pattern.equals("external:http:*") && isExternal && url.startsWith("http:"));
    }
    return covered;
  }

  private Stream<Xml> profiles() {
    return root.all("profiles", "profile");
  }

  /** Its properties stay behind, since people keep passwords there. */
  private static Xml profileForJail(Xml profile, JailSettings jail) {
    List<Xml> repositories =
        repositories(profile, properties(Stream.of(profile)))
            .map(it -> withUrl(it, jail.withoutLogins(it.at("url"))))
            .toList();
    Xml all = Xml.of("", repositories.stream());
    return Xml.of(
        "profile",
        Stream.concat(
            profile.only("id", "activation"),
            Stream.of(
                Xml.of("repositories", all.only("repository")),
                Xml.of("pluginRepositories", all.only("pluginRepository")))));
  }

  private Stream<Xml> login(Xml server, JailSettings jail) {
    List<Xml> headers =
        server
            .all("configuration", "httpHeaders", "property")
            .filter(header -> jail.isReference(header.at("value")))
            .map(header -> Xml.of("property", header.only("name", "value")))
            .toList();
    if (jail.isReference(server.at("password"))) {
      return Stream.of(Xml.of("server", server.only("id", "username", "password")));
    } else if (!headers.isEmpty()) {
      Xml configuration = Xml.of("configuration", Stream.of(new Xml("httpHeaders", "", headers)));
      return Stream.of(
          Xml.of("server", Stream.concat(server.only("id"), Stream.of(configuration))));
    }
    Stream.concat(root.all("mirrors", "mirror"), activeRepositories())
        .filter(registry -> registry.at("id").equals(server.at("id")))
        .forEach(registry -> jail.withheld.add(Addresses.withoutLogin(registry.at("url"))));
    jail.withheld.add(serverMark(server.at("id")));
    return Stream.empty();
  }

  /** Stands among the withheld addresses for a repository that only a project may define. */
  static String serverMark(String id) {
    return "server " + id;
  }

  /** Maven's resolver obeys neither the proxy variables nor, by default, the JVM's properties. */
  private static Xml proxy(String protocol) {
    return Xml.of(
        "proxy",
        Stream.of(
            Xml.leaf("id", "jail-" + protocol),
            Xml.leaf("protocol", protocol),
            Xml.leaf("host", Addresses.LOOPBACK),
            Xml.leaf("port", Integer.toString(Builds.PROXY_PORT)),
            Xml.leaf("nonProxyHosts", "localhost|" + Addresses.LOOPBACK)));
  }

  private static Xml withUrl(Xml registry, String url) {
    return Xml.of(
        registry.name(),
        Stream.concat(
            registry.only(
                "id", "layout", "releases", "snapshots", "mirrorOf", "mirrorOfLayouts", "blocked"),
            Stream.of(Xml.leaf("url", url))));
  }

  private static String filled(String url, Map<String, String> properties) {
    String text = url;
    int from = 0;
    for (int round = 0; round < MOST_REPLACEMENTS && text.length() < LONGEST_ADDRESS; round++) {
      Matcher property = PROPERTY.matcher(text);
      if (!property.find(from)) {
        break;
      }
      String value = properties.get(property.group(1));
      if (value == null) {
        from = property.end();
      } else {
        text = text.substring(0, property.start()) + value + text.substring(property.end());
      }
    }
    return text.length() < LONGEST_ADDRESS ? text : url;
  }
}
