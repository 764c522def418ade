package dev.reeve.assembly;

import dev.reeve.sandbox.ControlPlane;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where on its host a Reeve process runs.
 *
 * @param installation the checkout or package that it runs from
 * @param ownPorts every port of Reeve and its servers, which no jail may reach
 * @param apiUrl where a browser on this machine reaches the API
 */
public record Site(
    Path home,
    Path brain,
    Path sessions,
    Path run,
    Path tools,
    @Nullable Path installation,
    Map<String, String> environment,
    ControlPlane ownPorts,
    Supplier<String> apiUrl) {}
