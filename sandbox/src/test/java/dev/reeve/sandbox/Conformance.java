package dev.reeve.sandbox;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Part of the suite to which all backends must conform. The class runs once for each kind. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("brain")
@ParameterizedClass
@ArgumentsSource(Conformance.Kinds.class)
@interface Conformance {
  /** Whether it needs so many containers that only an acceptance run starts them. */
  boolean slow() default false;

  final class Kinds extends AnnotationBasedArgumentsProvider<Conformance> {
    @Override
    protected Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context, Conformance suite) {
      boolean all = !suite.slow() || "full".equals(System.getProperty("reeve.accept"));
      return (all ? Stream.of(Kind.values()) : Stream.of(Kind.BWRAP)).map(Arguments::of);
    }
  }
}
