package dev.reeve.api;

import dev.reeve.base.db.Words;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.springdoc.core.customizers.GlobalOpenApiCustomizer;

/**
 * Adds what the routes do not say for themselves: their problems and levels, and that enums are in
 * lower case.
 */
final class OpenApiDetails implements GlobalOpenApiCustomizer {
  @Override
  public void customise(OpenAPI api) {
    ModelConverters.getInstance(true).read(Problem.class).forEach(api.getComponents()::addSchemas);
    var problem =
        new ApiResponse()
            .description("A problem")
            .content(
                new Content()
                    .addMediaType(
                        "application/problem+json",
                        new MediaType().schema(new Schema<>().$ref("Problem"))));
    api.getPaths()
        .values()
        .forEach(path ->
            path.readOperations()
                .forEach(operation -> operation.getResponses().addApiResponse("default", problem)));
    api.getPaths()
        .forEach((path, item) ->
            item.readOperationsMap()
                .forEach((method, operation) -> {
                  if (path.startsWith(ApiConfiguration.V1)) {
                    operation.addExtension(
                        "x-level", Words.of(RouteLevels.of(method.name(), path)));
                  }
                }));
    api.getComponents().getSchemas().values().forEach(OpenApiDetails::lower);
    api.getPaths().values().stream()
        .flatMap(path -> path.readOperations().stream())
        .map(operation -> operation.getParameters())
        .filter(Objects::nonNull)
        .flatMap(List::stream)
        .forEach(parameter -> lower(parameter.getSchema()));
  }

  @SuppressWarnings("unchecked") // The library's schemas are raw, and its enums are lists of names.
  private static void lower(Schema<?> schema) {
    if (schema.getEnum() != null) {
      ((Schema<Object>) schema)
          .setEnum(
              schema.getEnum().stream()
                  .<Object>map(name -> name.toString().toLowerCase(Locale.ROOT))
                  .toList());
    }
    if (schema.getProperties() != null) {
      schema.getProperties().values().forEach(OpenApiDetails::lower);
    }
  }
}
