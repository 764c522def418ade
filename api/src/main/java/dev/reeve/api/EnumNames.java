package dev.reeve.api;

import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.Schema;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.springdoc.core.customizers.GlobalOpenApiCustomizer;

/** Makes the OpenAPI document spell enum values as the API does, in lower case. */
final class EnumNames implements GlobalOpenApiCustomizer {
  @Override
  public void customise(OpenAPI api) {
    api.getComponents().getSchemas().values().forEach(EnumNames::lower);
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
      schema.getProperties().values().forEach(EnumNames::lower);
    }
  }
}
