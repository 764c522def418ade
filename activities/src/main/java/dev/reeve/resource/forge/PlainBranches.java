package dev.reeve.resource.forge;

/** Stands in where there is no forge: the branch itself is the proposal. */
record PlainBranches(String why) implements Forge {
  @Override
  public Opened open(Proposal proposal) {
    return new BranchOnly(why);
  }

  @Override
  public boolean takesPullRequests() {
    return false;
  }
}
