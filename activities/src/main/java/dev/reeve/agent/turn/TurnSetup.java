package dev.reeve.agent.turn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Suppliers;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.blob.Blobs;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.failure.Failure;
import dev.reeve.govern.gate.Caller;
import dev.reeve.govern.gate.Registries;
import dev.reeve.govern.policy.Confinement;
import dev.reeve.govern.policy.Policy;
import dev.reeve.govern.policy.Restriction;
import dev.reeve.record.budget.Limits;
import dev.reeve.record.budget.Spender;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.model.ModelCalls;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.Models;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.project.Workplaces;
import dev.reeve.resource.revision.TurnBrains;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Builds a turn for its harness. A turn keeps the role and runtime that it began with, however long
 * it parks.
 */
public final class TurnSetup {
  private static final int REMEMBERED_ROLES = 256;

  private final Brain brain;
  private final TurnBrains brains;
  private final Models models;
  private final RuntimeChoice runtimes;
  private final BiFunction<Spender, JournalWriter, ModelCalls> modelCalls;
  private final Workplaces workplaces;
  private final Config.Policy policy;
  private final Confinement confinement;
  private final Function<ToolContext, Registries> registries;
  private final LoadingCache<String, String> digestOfSource;
  private final LoadingCache<String, String> sourceOfDigest;

  public TurnSetup(
      TurnBrains brains,
      Blobs blobs,
      Models models,
      RuntimeChoice runtimes,
      BiFunction<Spender, JournalWriter, ModelCalls> modelCalls,
      Workplaces workplaces,
      Config.Policy policy,
      Confinement confinement,
      Function<ToolContext, Registries> registries) {
    this.registries = registries;
    this.brains = brains;
    this.brain = brains.running();
    this.models = models;
    this.runtimes = runtimes;
    this.modelCalls = modelCalls;
    this.workplaces = workplaces;
    this.policy = policy;
    this.confinement = confinement;
    digestOfSource =
        Caffeine.newBuilder()
            .maximumSize(REMEMBERED_ROLES)
            .build(source -> blobs.put(source.getBytes(UTF_8)));
    sourceOfDigest =
        Caffeine.newBuilder()
            .maximumSize(REMEMBERED_ROLES)
            .build(digest -> new String(blobs.get(digest), UTF_8));
  }

  Turn open(HeldTurn held, JournalWriter journal, Turn.Steering steering) {
    Workplace workplace = workplaces.of(held.session(), held.style());
    if (journal.history().start().isEmpty()) {
      TurnBrains.Source source = brains.source(workplace.project(), held.style().runPlace());
      Role current = source.brain().role(held.role());
      journal.append(
          new Event.TurnStarted(
              current.name(),
              digestOfSource.get(current.source()),
              runtimes.usable(current, held.runtime()).toString(),
              source.revision(),
              source.pinned() ? true : null));
      steering.takeMessages();
    }
    Event.TurnStarted start = journal.history().start().orElseThrow();
    Confinement.Authority authority =
        confinement.of(
            brain.parse(start.role(), sourceOfDigest.get(start.roleDigest())),
            held.confines(),
            ceiling -> brain.parse(ceiling.role(), sourceOfDigest.get(ceiling.digest())));
    Role role = brains.place(authority.role(), start, held.number(), workplace, held.confines());
    Limits limits =
        authority.restrictions().stream()
            .map(Restriction::turnLimits)
            .reduce(Limits.NONE, Limits::least);
    List<Spender.Payer> lineage =
        (authority.ceilings().isEmpty() ? List.of(role) : authority.ceilings())
            .stream()
                .map(
                    payer -> new Spender.Payer(payer.name(), payer.budget().withTurnWithin(limits)))
                .toList();
    ModelCalls calls =
        modelCalls.apply(
            new Spender(
                held.session().value(), held.earlier(), held.related(), lineage, held.workMillis()),
            journal);
    var subject =
        new Policy.Subject(
            journal.owner(),
            role,
            () -> held.usersWords(journal.history().requests()),
            authority.restrictions(),
            authority.ceilings(),
            (instructions, question) -> askPolicyModel(calls, instructions, question));
    var tools = new ToolContext(workplace, role, held.confines());
    return new Turn(
        new Caller(
            subject,
            journal,
            held.style().project(),
            Suppliers.memoize(() -> registries.apply(tools))),
        journal.history().runtime(),
        tools,
        held.style(),
        calls,
        steering);
  }

  /** The turn that is judged pays for it. */
  private String askPolicyModel(ModelCalls calls, String instructions, String question)
      throws InterruptedException {
    List<String> failures = new ArrayList<>();
    for (RuntimeChain.Link runtime : Objects.requireNonNull(policy.model()).links()) {
      try {
        return calls.ask(
            Event.ModelAnswered.Purpose.POLICY, models.open(runtime), instructions, question);
      } catch (ModelFailure | Failure failure) {
        failures.add(String.valueOf(failure.getMessage()));
      }
    }
    throw Failure.unavailable("policy_model_failed", String.join(" ", failures));
  }
}
