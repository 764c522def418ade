package dev.reeve.assembly;

import dev.reeve.automation.scenario.Runs;
import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.automation.trigger.Firings;
import dev.reeve.automation.trigger.Notices;
import dev.reeve.automation.trigger.Schedules;
import dev.reeve.automation.trigger.TemporalSchedules;
import dev.reeve.automation.trigger.Ticks;
import dev.reeve.automation.trigger.TriggerReader;
import dev.reeve.automation.trigger.Triggers;
import dev.reeve.automation.trigger.Webhooks;
import dev.reeve.channel.webhook.WebhookPoster;
import dev.reeve.record.secret.Secrets;
import dev.reeve.workflows.trigger.TickActivities;

/** Schedules, webhooks, and the notices of how runs end. */
public record TriggersFeature(
    Triggers triggers,
    Schedules schedules,
    Webhooks webhooks,
    Firings firings,
    TickActivities activities) {
  static TriggersFeature wire(
      Foundation foundation,
      ScenariosFeature scenarios,
      Secrets secrets,
      TelegramFeature telegram) {
    Scenarios catalog = scenarios.catalog();
    Runs runs = scenarios.runs();
    catalog.checkWith(TriggerReader::check);
    runs.whenEnded(Notices::ended);
    foundation
        .records()
        .outbox()
        .routeOutside(
            Notices.KIND,
            Notices.courier(
                text -> telegram.channel().tell(text),
                new WebhookPoster(foundation.resources().http(), secrets)));
    Connections connections = foundation.connections();
    var temporal = new TemporalSchedules(connections.temporal());
    var schedules = new Schedules(connections.database(), catalog, temporal);
    var firings = new Firings(connections.database());
    return new TriggersFeature(
        new Triggers(catalog, schedules, temporal, firings, secrets, foundation.projects()),
        schedules,
        new Webhooks(catalog, runs, firings, secrets),
        firings,
        new Ticks(catalog, runs, schedules, firings));
  }
}
