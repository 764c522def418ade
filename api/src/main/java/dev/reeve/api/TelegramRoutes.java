package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.TelegramFeature;
import dev.reeve.base.db.Page;
import dev.reeve.channel.telegram.BusinessChats;
import dev.reeve.channel.telegram.Telegram;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@Tag(name = "Telegram")
final class TelegramRoutes {
  /** It needs Telegram's secret in place of the token. */
  static final String WEBHOOK = "/telegram/webhook";

  private static final String ROOT = ApiConfiguration.V1 + "/telegram";

  record BusinessChoice(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable Boolean answered) {}

  private final TelegramFeature telegram;

  TelegramRoutes(Reeve reeve) {
    telegram = reeve.telegram();
  }

  /** Checked before the body is read. */
  static boolean isFromTelegram(HttpServletRequest request, TelegramFeature telegram) {
    return request.getRequestURI().equals(WEBHOOK)
        && telegram.isOn()
        && telegram.channel().isWebhookSecret(request.getHeader("X-Telegram-Bot-Api-Secret-Token"));
  }

  @GetMapping(ROOT)
  @Operation(summary = "Show the bot, its health and its owners")
  Telegram.Status getTelegram() {
    return telegram.channel().status();
  }

  @PostMapping(ROOT + "/pairings")
  @Operation(summary = "Make a one-time code, whose sender becomes an owner")
  Telegram.Pairing pairTelegram() {
    return telegram.channel().pair();
  }

  @DeleteMapping(ROOT + "/owners/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Stop obeying a paired owner")
  void unpairTelegram(@PathVariable long id) {
    telegram.channel().unpair(id);
  }

  @GetMapping(ROOT + "/business-chats")
  @Operation(summary = "List the business chats that a message has come from, latest first")
  Page<BusinessChats.Known> listBusinessChats() {
    return new Page<>(telegram.channel().businessChats(), null);
  }

  @PostMapping(ROOT + "/business-chats/{owner}/{chat}")
  @Operation(summary = "Choose whether a business chat is answered")
  BusinessChats.Known chooseBusinessChat(
      @PathVariable long owner, @PathVariable long chat, @RequestBody BusinessChoice body) {
    return telegram.channel().choose(owner, chat, Fields.required("answered", body.answered()));
  }

  @PostMapping(WEBHOOK)
  @Hidden
  void receiveUpdate(@RequestBody JsonNode update) {
    telegram.channel().receive(update);
  }
}
