package dev.reeve.assembly;

import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.reeve.base.db.Database;
import dev.reeve.base.redis.Bus;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.DefaultDataConverter;
import io.temporal.common.converter.JacksonJsonPayloadConverter;
import io.temporal.serviceclient.GrpcCompression;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;

/** The clients of the three servers. */
public record Connections(Database database, Bus bus, WorkflowClient temporal)
    implements AutoCloseable {
  private static final int POOLED_BUFFERS = 16;

  public static WorkflowClient temporal(String address, String namespace) {
    return temporal(WorkflowServiceStubsOptions.newBuilder().setTarget(address), namespace);
  }

  static WorkflowClient temporal(WorkflowServiceStubsOptions.Builder options, String namespace) {
    // Requests hold ids, and are too small for gzip to pay.
    var service =
        WorkflowServiceStubs.newServiceStubs(
            options.setGrpcCompression(GrpcCompression.NONE).build());
    return WorkflowClient.newInstance(
        service,
        WorkflowClientOptions.newBuilder()
            .setNamespace(namespace)
            .setDataConverter(lenient())
            .build());
  }

  /** A field that a later release adds must not break this one. */
  private static DataConverter lenient() {
    var mapper =
        JacksonJsonPayloadConverter.newDefaultObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    // By default each thread keeps buffers of its own, and each cached workflow has two threads.
    mapper.getFactory().setRecyclerPool(JsonRecyclerPools.newBoundedPool(POOLED_BUFFERS));
    return DefaultDataConverter.newDefaultInstance()
        .withPayloadConverterOverrides(new JacksonJsonPayloadConverter(mapper));
  }

  @Override
  public void close() {
    temporal.getWorkflowServiceStubs().shutdownNow();
    bus.close();
    database.close();
  }
}
