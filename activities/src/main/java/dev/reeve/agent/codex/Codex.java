package dev.reeve.agent.codex;

import dev.reeve.agent.vendor.Driver;
import dev.reeve.agent.vendor.Link;
import dev.reeve.agent.vendor.Resumption;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.agent.vendor.Vendor;
import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.resource.program.Cli;
import dev.reeve.resource.program.Program;
import dev.reeve.resource.program.Programs;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** OpenAI's Codex, run as {@code codex app-server}. */
public final class Codex implements Vendor {
  private final Programs programs;

  public Codex(Programs programs) {
    this.programs = programs;
  }

  @Override
  public String name() {
    return Cli.CODEX.harness();
  }

  @Override
  public Set<String> ownTools() {
    return Set.of("shell", "process", "write_file", "edit_file");
  }

  @Override
  public Use translate(ToolCall call, Setup setup) {
    return CodexTools.translate(call, setup);
  }

  @Override
  public Launch launch(Setup setup, @Nullable Resumption resumption) throws IOException {
    if (setup.model().api() != Config.Api.OPENAI_RESPONSES) {
      throw Failure.invalid("invalid_runtime", "Codex needs a provider with the Responses API.");
    }
    return new Launch(
        Settings.command(setup),
        Map.of("CODEX_HOME", setup.directory().toString(), "SHELL", "/bin/bash"),
        Settings.files(setup, modelCard(setup)));
  }

  @Override
  public Driver drive(Setup setup, Link link) {
    return new CodexDriver(setup, link);
  }

  @Override
  public boolean isAside(JsonNode request, Setup setup) {
    String about = request.at("/client_metadata/x-codex-turn-metadata").asString("");
    return about.contains("\"request_kind\":\"compaction\"")
        || Vendor.super.isAside(request, setup);
  }

  @Override
  public String amend(String event, Setup setup) {
    return TimeLimits.addTo(event, setup.commandTimeout());
  }

  @Override
  public boolean keeps(Path file) {
    return file.startsWith("sessions") && file.toString().endsWith(".jsonl");
  }

  private ModelCard modelCard(Setup setup) throws IOException {
    var program = new Program(Cli.CODEX, setup.executable(), Program.Source.PATH);
    try {
      String bundled = programs.output(program, "debug models --bundled");
      return new ModelCard(Json.MAPPER.readTree(bundled), setup);
    } catch (Failure | JacksonException _) {
      throw Link.unconfirmed(name(), "it does not list its models");
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
