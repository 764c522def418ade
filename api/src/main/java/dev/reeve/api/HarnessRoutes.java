package dev.reeve.api;

import dev.reeve.assembly.ProgramsFeature;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.resource.program.Cli;
import dev.reeve.resource.program.Installation;
import dev.reeve.resource.program.Installer;
import dev.reeve.resource.program.Programs;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.ArrayList;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Harnesses")
final class HarnessRoutes {
  private final Programs programs;
  private final Installer installer;

  HarnessRoutes(Reeve reeve) {
    programs = reeve.resources().programs();
    installer = ProgramsFeature.installer(reeve.resources());
  }

  @GetMapping("/harnesses")
  @Operation(summary = "List the vendors' CLIs, with the version of each that was found")
  Page<Installation> listHarnesses() throws InterruptedException {
    List<Installation> items = new ArrayList<>();
    for (Cli cli : Cli.values()) {
      items.add(Installation.of(cli, programs));
    }
    return new Page<>(items, null);
  }

  @GetMapping("/harnesses/{name}")
  @Operation(summary = "Show a vendor's CLI")
  Installation getHarness(@PathVariable String name) throws InterruptedException {
    return Installation.of(Cli.named(name), programs);
  }

  @PostMapping("/harnesses/{name}/install")
  @Operation(summary = "Install the pinned version with npm, unless it is there, and wait for that")
  Installation installHarness(@PathVariable String name) throws InterruptedException {
    installer.install(Cli.named(name));
    return getHarness(name);
  }
}
