package dev.reeve.base.config;

import dev.reeve.base.config.YamlValue.Fields;
import java.net.URI;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The {@code telegram} section of reeve.yaml.
 *
 * @param owners those who need no pairing
 * @param webhookUrl null for long polling
 * @param tdlib the library's path, or a name for the system to find
 */
public record TelegramSettings(
    String tokenEnv,
    URI apiUrl,
    Set<Long> owners,
    String role,
    @Nullable URI webhookUrl,
    Business business,
    String tdlib) {

  /**
   * Which of an owner's private chats are answered, and by whom.
   *
   * @param all whether every chat that Telegram passes to the bot counts as chosen
   */
  public record Business(String role, Set<Long> chats, boolean all) {}

  public static final String BUSINESS_ROLE = "business";

  static TelegramSettings read(YamlValue section) {
    Fields fields =
        section.fields(
            "token-env", "api-url", "owners", "role", "webhook-url", "business", "tdlib");
    return new TelegramSettings(
        fields.get("token-env").map(Endpoints::variableName).orElse("TELEGRAM_BOT_TOKEN"),
        fields
            .get("api-url")
            .map(Endpoints::httpUrl)
            .orElse(URI.create("https://api.telegram.org")),
        ids(fields.section("owners")),
        fields.get("role").map(YamlValue::text).orElse("default"),
        fields.get("webhook-url").map(Endpoints::httpUrl).orElse(null),
        business(fields.section("business").fields("role", "chats")),
        fields
            .get("tdlib")
            .map(path -> ConfigFile.absolutePath(path).toString())
            .orElse("libtdjson.so"));
  }

  private static Business business(Fields fields) {
    String role = fields.get("role").map(YamlValue::text).orElse(BUSINESS_ROLE);
    YamlValue chats = fields.section("chats");
    if (fields.get("chats").isEmpty() || chats.isList()) {
      return new Business(role, ids(chats), false);
    }
    if (!chats.text().equals("all")) {
      throw chats.error("expected all, or a list of user ids such as [123456789].");
    }
    return new Business(role, Set.of(), true);
  }

  private static Set<Long> ids(YamlValue list) {
    return list.items().stream().map(TelegramSettings::id).collect(Collectors.toUnmodifiableSet());
  }

  private static long id(YamlValue item) {
    if (item.text().startsWith("@")) {
      throw item.error("expected a user's number, since a username can pass to someone else.");
    }
    return item.count(Long.MAX_VALUE);
  }
}
