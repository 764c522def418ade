package dev.reeve.workflows.plan;

import java.time.Duration;

/** The input of a plan's workflow. */
public record PlanStart(String planId, Duration heartbeatTimeout, Stage stage) {}
