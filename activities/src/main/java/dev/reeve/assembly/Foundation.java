package dev.reeve.assembly;

import dev.reeve.record.host.Cluster;
import dev.reeve.resource.project.ProjectHosts;
import dev.reeve.resource.project.Projects;
import dev.reeve.resource.project.Workplaces;

/** What the features are wired from. */
record Foundation(
    Resources resources,
    Connections connections,
    Records records,
    Projects projects,
    Workplaces workplaces,
    Cluster cluster,
    ProjectHosts projectHosts) {}
