package dev.reeve.automation.step;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One use of a variable in an expression.
 *
 * @param path the fields that are named after it
 * @param comparedWith the string that they are tested against, if any
 */
public record Reference(String variable, List<String> path, @Nullable String comparedWith) {
  static Reference from(CelNavigableExpr variable) {
    List<String> path = new ArrayList<>();
    Optional<CelNavigableExpr> user = variable.parent();
    while (user.flatMap(Reference::fieldOf).isPresent()) {
      path.add(user.flatMap(Reference::fieldOf).orElseThrow());
      user = user.flatMap(CelNavigableExpr::parent);
    }
    return new Reference(
        variable.expr().ident().name(),
        List.copyOf(path),
        user.flatMap(test -> stringIn(test.expr(), Set.of("_==_", "_!=_"))).orElse(null));
  }

  /** {@link Expression#WHOLE} past the end of the path. */
  public String field(int depth) {
    return depth < path.size() ? path.get(depth) : Expression.WHOLE;
  }

  private static Optional<String> fieldOf(CelNavigableExpr user) {
    return user.getKind() == CelExpr.ExprKind.Kind.SELECT
        ? Optional.of(user.expr().select().field())
        : stringIn(user.expr(), Set.of("_[_]"));
  }

  private static Optional<String> stringIn(CelExpr call, Set<String> operators) {
    return Stream.of(call)
        .filter(node -> node.getKind() == CelExpr.ExprKind.Kind.CALL)
        .filter(node -> operators.contains(node.call().function()))
        .flatMap(node -> node.call().args().stream())
        .filter(argument -> argument.getKind() == CelExpr.ExprKind.Kind.CONSTANT)
        .map(CelExpr::constant)
        .filter(constant -> constant.getKind() == CelConstant.Kind.STRING_VALUE)
        .map(CelConstant::stringValue)
        .findFirst();
  }
}
