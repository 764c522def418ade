package dev.reeve.workflows.session;

import io.temporal.common.SearchAttributeKey;

/** The search attributes of a session's workflow. A run has them only if it was started so. */
public final class SessionAttributes {
  public static final SearchAttributeKey<String> ROLE = SearchAttributeKey.forKeyword("ReeveRole");
  public static final SearchAttributeKey<String> PROJECT =
      SearchAttributeKey.forKeyword("ReeveProject");
  public static final SearchAttributeKey<String> STATUS =
      SearchAttributeKey.forKeyword("ReeveStatus");
  public static final SearchAttributeKey<String> APPROVAL =
      SearchAttributeKey.forKeyword("ReeveApproval");

  public static final String NO_APPROVAL = "none";

  private SessionAttributes() {}
}
