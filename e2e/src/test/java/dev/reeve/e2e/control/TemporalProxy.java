package dev.reeve.e2e.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.reeve.e2e.base.Unchecked;
import io.grpc.CallOptions;
import io.grpc.HandlerRegistry;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;

/** Stands between Reeve and a real Temporal. It counts calls, and can spoil the listing alone. */
public final class TemporalProxy implements AutoCloseable {
  enum Visibility {
    SOUND,
    EMPTY,
    /** The last sound answer to each query, over and over. One for what has ended finds nothing. */
    STALE,
    FAILING
  }

  static final String LIST = "ListWorkflowExecutions";

  private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
    @Override
    public InputStream stream(byte[] value) {
      return new ByteArrayInputStream(value);
    }

    @Override
    public byte[] parse(InputStream stream) {
      return Unchecked.get(stream::readAllBytes);
    }
  }

  private final Map<String, Integer> calls = new ConcurrentHashMap<>();
  private final ManagedChannel temporal;
  private final Server server;
  private volatile Visibility visibility = Visibility.SOUND;
  private final Map<String, byte[]> listings = new ConcurrentHashMap<>();
  private volatile byte[] lastListing = {};

  TemporalProxy(String address) {
    this(address, UnaryOperator.identity());
  }

  /** With a front of the caller's making, such as TLS. */
  public TemporalProxy(String address, UnaryOperator<NettyServerBuilder> front) {
    temporal =
        ManagedChannelBuilder.forTarget(address)
            .usePlaintext()
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .build();
    var everyMethod =
        new HandlerRegistry() {
          @Override
          public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
            MethodDescriptor<byte[], byte[]> method =
                MethodDescriptor.newBuilder(new Bytes(), new Bytes())
                    .setType(MethodDescriptor.MethodType.UNARY)
                    .setFullMethodName(name)
                    .build();
            return ServerMethodDefinition.create(
                method,
                ServerCalls.asyncUnaryCall((request, reply) -> serve(method, request, reply)));
          }
        };
    server =
        Unchecked.get(
            front
                    .apply(
                        NettyServerBuilder.forAddress(
                            new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0)))
                    .executor(Executors.newVirtualThreadPerTaskExecutor())
                    .fallbackHandlerRegistry(everyMethod)
                    .build()
                ::start);
  }

  public String address() {
    return "127.0.0.1:" + server.getPort();
  }

  void set(Visibility visibility) {
    this.visibility = visibility;
  }

  /** How many calls have come whose method matches. */
  int count(String regex) {
    return calls.entrySet().stream()
        .filter(call -> call.getKey().matches(regex))
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  @Override
  public void close() {
    server.shutdownNow();
    temporal.shutdownNow();
  }

  private void serve(
      MethodDescriptor<byte[], byte[]> method, byte[] request, StreamObserver<byte[]> reply) {
    calls.merge(method.getBareMethodName(), 1, Integer::sum);
    try {
      reply.onNext(
          LIST.equals(method.getBareMethodName())
              ? listing(method, request)
              : forward(method, request));
      reply.onCompleted();
    } catch (RuntimeException e) {
      reply.onError(e);
    }
  }

  private byte[] listing(MethodDescriptor<byte[], byte[]> method, byte[] request) {
    String query = new String(request, ISO_8859_1);
    return switch (visibility) {
      case SOUND -> {
        lastListing = forward(method, request);
        listings.put(query, lastListing);
        yield lastListing;
      }
      case EMPTY -> new byte[0];
      case STALE ->
          query.contains("Terminated") ? new byte[0] : listings.getOrDefault(query, lastListing);
      case FAILING -> throw Status.UNAVAILABLE.asRuntimeException();
    };
  }

  private byte[] forward(MethodDescriptor<byte[], byte[]> method, byte[] request) {
    return ClientCalls.blockingUnaryCall(temporal, method, CallOptions.DEFAULT, request);
  }
}
