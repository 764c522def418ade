package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.json.Json;
import dev.reeve.control.admission.Admitter;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;
import org.springframework.format.FormatterRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.LogicalType;

/** Makes a process serve the HTTP API. It needs a {@code Reeve} and an {@link ApiSettings} bean. */
@Configuration(proxyBeanMethods = false)
@PropertySource("classpath:dev/reeve/api/api.properties")
@Import({
  Intake.class,
  Bearers.class,
  Doorkeeper.class,
  Interceptors.class,
  TokenRoutes.class,
  AuditRoutes.class,
  MetricsRoutes.class,
  BodyLimit.class,
  Problems.class,
  OpenApiDetails.class,
  TomcatSetUp.class,
  SessionRoutes.class,
  ControlRoutes.class,
  EventRoutes.class,
  ApprovalRoutes.class,
  ApprovalCodeRoutes.class,
  McpRoutes.class,
  ConsentRoutes.class,
  ProjectRoutes.class,
  HostRoutes.class,
  BrainRoutes.class,
  ScenarioRoutes.class,
  RunRoutes.class,
  ScorecardRoutes.class,
  PlanRoutes.class,
  TriggerRoutes.class,
  WebhookRoutes.class,
  RetentionRoutes.class,
  RuntimeRoutes.class,
  BudgetRoutes.class,
  BalanceRoutes.class,
  ConsoleRoutes.class,
  WorkspaceRoutes.class,
  SecretRoutes.class,
  TelegramRoutes.class,
  LoginRoutes.class,
  PrefixRoutes.class,
  MemoryRoutes.class,
  ImprovementRoutes.class,
  MarketplaceRoutes.class,
  HarnessRoutes.class,
  StatusRoutes.class
})
public class ApiConfiguration implements WebMvcConfigurer {
  static final String V1 = "/api/v1";

  /** Spring's own converter takes an enum's value only in capitals, which the API never uses. */
  @Override
  public void addFormatters(FormatterRegistry registry) {
    ApplicationConversionService.addApplicationConverters(registry);
  }

  /** Requests are read strictly, so that a misspelt field is an error and not a default. */
  @Bean
  JsonMapper jsonMapper() {
    return Json.MAPPER
        .rebuild()
        .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
        .build();
  }

  @Bean
  OpenAPI openApi(ApiSettings settings) {
    return new OpenAPI()
        .info(new Info().title("Reeve").version(settings.version()))
        .components(
            new Components()
                .addSecuritySchemes(
                    "token", new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer")))
        .addSecurityItem(new SecurityRequirement().addList("token"));
  }

  @Bean
  InitializingBean apiAdmitter(ObjectProvider<Admitter> admitter, ObjectProvider<Reeve> reeve) {
    return () ->
        admitter.ifAvailable(bean -> reeve.getObject().submissions().admissions().addBean(bean));
  }
}
