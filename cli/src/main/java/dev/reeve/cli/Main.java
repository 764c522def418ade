package dev.reeve.cli;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.demo.DemoCommand;
import dev.reeve.cli.mcp.McpCommand;
import dev.reeve.cli.resource.ApprovalsCommand;
import dev.reeve.cli.resource.AuditCommand;
import dev.reeve.cli.resource.BrainCommand;
import dev.reeve.cli.resource.BudgetsCommand;
import dev.reeve.cli.resource.DownCommand;
import dev.reeve.cli.resource.HostsCommand;
import dev.reeve.cli.resource.ImproveCommand;
import dev.reeve.cli.resource.KnowledgeCommand;
import dev.reeve.cli.resource.LoginCommand;
import dev.reeve.cli.resource.LogoutCommand;
import dev.reeve.cli.resource.MarketplaceCommand;
import dev.reeve.cli.resource.MemoryCommand;
import dev.reeve.cli.resource.MetricsCommand;
import dev.reeve.cli.resource.OpenCommand;
import dev.reeve.cli.resource.PauseCommand;
import dev.reeve.cli.resource.PlansCommand;
import dev.reeve.cli.resource.PrefixCommand;
import dev.reeve.cli.resource.ProjectsCommand;
import dev.reeve.cli.resource.PruneCommand;
import dev.reeve.cli.resource.ResumeCommand;
import dev.reeve.cli.resource.RolesCommand;
import dev.reeve.cli.resource.RuntimesCommand;
import dev.reeve.cli.resource.SecretsCommand;
import dev.reeve.cli.resource.SessionsCommand;
import dev.reeve.cli.resource.SkillsCommand;
import dev.reeve.cli.resource.StatusCommand;
import dev.reeve.cli.resource.TelegramCommand;
import dev.reeve.cli.resource.TokensCommand;
import dev.reeve.cli.resource.TriggersCommand;
import dev.reeve.cli.resource.UsageCommand;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.scenario.RunsCommand;
import dev.reeve.cli.scenario.ScenariosCommand;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import dev.reeve.cli.server.BackupCommand;
import dev.reeve.cli.server.DoctorCommand;
import dev.reeve.cli.server.HarnessCommand;
import dev.reeve.cli.server.InitCommand;
import dev.reeve.cli.server.RestoreCommand;
import dev.reeve.cli.server.UpCommand;
import dev.reeve.cli.service.ServiceCommand;
import dev.reeve.cli.trial.EvalCommand;
import dev.reeve.cli.trial.ScorecardsCommand;
import dev.reeve.cli.turn.ChatCommand;
import dev.reeve.cli.turn.PlanCommand;
import dev.reeve.cli.turn.RunCommand;
import dev.reeve.stack.StackFailure;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code reeve} command. */
@Command(
    name = "reeve",
    description = "A governed runtime for AI agents that work unattended.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nStart with `reeve demo`, or `reeve run \"your task\"` in a project.")
public final class Main {
  private static final List<Class<?>> SUBCOMMANDS =
      List.of(
          RunCommand.class,
          ChatCommand.class,
          PlanCommand.class,
          OpenCommand.class,
          DemoCommand.class,
          InitCommand.class,
          DoctorCommand.class,
          LoginCommand.class,
          LogoutCommand.class,
          UpCommand.class,
          StatusCommand.class,
          DownCommand.class,
          ServiceCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          PruneCommand.class,
          PauseCommand.class,
          ResumeCommand.class,
          UsageCommand.class,
          BudgetsCommand.class,
          RuntimesCommand.class,
          SessionsCommand.class,
          ApprovalsCommand.class,
          ScenariosCommand.class,
          RunsCommand.class,
          EvalCommand.class,
          ScorecardsCommand.class,
          PlansCommand.class,
          TriggersCommand.class,
          ProjectsCommand.class,
          HostsCommand.class,
          RolesCommand.class,
          SkillsCommand.class,
          KnowledgeCommand.class,
          MemoryCommand.class,
          BrainCommand.class,
          ImproveCommand.class,
          MarketplaceCommand.class,
          PrefixCommand.class,
          McpCommand.class,
          HarnessCommand.class,
          SecretsCommand.class,
          TokensCommand.class,
          AuditCommand.class,
          MetricsCommand.class,
          TelegramCommand.class,
          CompletionCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  static int execute(String[] typed) {
    Thread.ofPlatform().daemon().start(Api::warmUp);
    String[] arguments =
        typed.length > 0 && typed[0].equals("help")
            ? Stream.concat(Stream.of(typed).skip(1), Stream.of("--help")).toArray(String[]::new)
            : typed;
    return commands(arguments).execute(arguments);
  }

  /** Those that the arguments may name. */
  static CommandLine commands(String... arguments) {
    var reeve = new CommandLine(new Main());
    reeve.getCommandSpec().version("reeve " + Main.class.getPackage().getImplementationVersion());
    addCommands(reeve, arguments);
    Examples.addBelow(reeve);
    return reeve
        // A task may start with an @, and is not then the name of a file of arguments.
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(WrongUsage::explain)
        .setExecutionExceptionHandler(Main::explain);
  }

  /**
   * Reading every command's options would take longer than running most of them, so only the named
   * command is added. That is also why nouns leave it to this method to add their verbs.
   */
  private static void addCommands(CommandLine reeve, String[] arguments) {
    for (Class<?> type : named(SUBCOMMANDS, arguments, 0)) {
      var command = new CommandLine(type);
      named(CommandLine.getCommandMethods(type, null), arguments, 1)
          .forEach(command::addSubcommand);
      reeve.addSubcommand(command);
    }
  }

  /** The command that the argument names, or else all of them, for the help. */
  private static <T extends AnnotatedElement> List<T> named(
      List<T> commands, String[] arguments, int index) {
    String name = index < arguments.length ? arguments[index] : "";
    for (T command : commands) {
      if (command.getAnnotation(Command.class).name().equals(name)) {
        return List.of(command);
      }
    }
    return name.equals("--version") ? List.of() : commands;
  }

  private static int explain(Exception problem, CommandLine command, ParseResult parsed)
      throws Exception {
    if (problem instanceof InterruptedException) {
      return ExitCode.SOFTWARE;
    }
    if (!(problem instanceof Failure || problem instanceof StackFailure)) {
      throw problem;
    }
    Screen.err().line(Style.BAD, "reeve: " + problem.getMessage());
    if (command.getParseResult().hasMatchedOption("--json")) {
      String code = problem instanceof Failure failure ? failure.code() : "home_unusable";
      Screen.out()
          .json(
              Json.MAPPER.createObjectNode().put("code", code).put("detail", problem.getMessage()));
    }
    return ExitCode.SOFTWARE;
  }
}
