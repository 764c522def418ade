package dev.reeve.govern.policy;

/** The text is not shell syntax that the parser knows, or is past one of its limits. */
final class Unparsable extends RuntimeException {
  private final String problem;

  Unparsable(String problem) {
    super(problem, null, false, false);
    this.problem = problem;
  }

  String problem() {
    return problem;
  }
}
