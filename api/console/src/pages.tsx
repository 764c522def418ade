import type { ComponentChildren, FunctionComponent } from "preact";
import { ImprovementPage, Improvements } from "./brain/Improvements.tsx";
import { Knowledge, Note } from "./brain/Knowledge.tsx";
import { ItemPage, Marketplace } from "./brain/Marketplace.tsx";
import { McpServer, McpServers } from "./brain/McpServers.tsx";
import { Projects } from "./brain/Projects.tsx";
import { Revision, Revisions } from "./brain/Revisions.tsx";
import { ScorecardPage, Scorecards } from "./brain/Scorecards.tsx";
import { Skills } from "./brain/Skills.tsx";
import { AuditTrail, CardPage, Grants, Pending } from "./inbox/Inbox.tsx";
import { PlanPage, Plans } from "./runs/Plans.tsx";
import { RunPage } from "./runs/RunPage.tsx";
import { Runs, Scenarios } from "./runs/Runs.tsx";
import { Firings, Schedules } from "./runs/Schedules.tsx";
import { SessionPage } from "./sessions/SessionPage.tsx";
import { Sessions } from "./sessions/Sessions.tsx";
import { Heading, Tabs } from "./ui/parts.tsx";
import { Breakers } from "./usage/Breakers.tsx";
import { Budgets } from "./usage/Budgets.tsx";
import { Prefix } from "./usage/Prefix.tsx";
import { Spending } from "./usage/Spending.tsx";

/** A list at `#/SEGMENT`, whose items may have pages at `#/SEGMENT/ID/PART`. */
interface View {
  label: string;
  segment: string;
  List: FunctionComponent;
  Item?: FunctionComponent<{ id: string; part: string }>;
}

export interface Area {
  name: string;
  icon: string;
  views: [View, ...View[]];
}

export const AREAS: [Area, ...Area[]] = [
  {
    name: "Inbox",
    icon: "M3 11l2-7h10l2 7v5H3zM3 11h4l1 2h4l1-2h4",
    views: [
      { label: "Pending", segment: "approvals", List: Pending, Item: CardPage },
      { label: "Grants", segment: "grants", List: Grants },
      { label: "Audit trail", segment: "audit", List: AuditTrail },
    ],
  },
  {
    name: "Sessions",
    icon: "M3 4h14v10H9l-4 3v-3H3zM7 8h6M7 11h3",
    views: [{ label: "Sessions", segment: "sessions", List: Sessions, Item: SessionPage }],
  },
  {
    name: "Runs",
    icon: "M7.5 2.5h5v4h-5zM2.5 13.5h5v4h-5zM12.5 13.5h5v4h-5zM10 6.5V10M5 13.5V10h10v3.5",
    views: [
      { label: "Runs", segment: "runs", List: Runs, Item: RunPage },
      { label: "Plans", segment: "plans", List: Plans, Item: PlanPage },
      { label: "Scenarios", segment: "scenarios", List: Scenarios },
      { label: "Schedules", segment: "schedules", List: Schedules, Item: Firings },
    ],
  },
  {
    name: "Usage",
    icon: "M3 17h14M5.5 14V9M10 14V3.5M14.5 14V7",
    views: [
      { label: "Spending", segment: "usage", List: Spending },
      { label: "Budgets", segment: "budgets", List: Budgets },
      { label: "Breakers", segment: "breakers", List: Breakers },
      { label: "Prefix", segment: "prefix", List: Prefix },
    ],
  },
  {
    name: "Brain",
    icon: "M10 5C8 3.5 5 3.5 3 4v11c2-.5 5-.5 7 1 2-1.5 5-1.5 7-1V4c-2-.5-5-.5-7 1v11",
    views: [
      { label: "Projects", segment: "projects", List: Projects },
      { label: "Revisions", segment: "revisions", List: Revisions, Item: Revision },
      { label: "Skills", segment: "skills", List: Skills },
      { label: "Knowledge", segment: "knowledge", List: Knowledge, Item: Note },
      { label: "Marketplace", segment: "marketplace", List: Marketplace, Item: ItemPage },
      { label: "MCP", segment: "mcp", List: McpServers, Item: McpServer },
      { label: "Improvements", segment: "improvements", List: Improvements, Item: ImprovementPage },
      { label: "Scorecards", segment: "scorecards", List: Scorecards, Item: ScorecardPage },
    ],
  },
];

export function pageAt([segment = "approvals", id, part = ""]: string[]): { area: Area; content: ComponentChildren } {
  for (const area of AREAS) {
    const view = area.views.find((each) => each.segment === segment);
    if (!view) continue;
    if (id !== undefined && view.Item) return { area, content: <view.Item id={id} part={part} /> };
    const tabs = area.views.map((each): [string, string] => [each.label, `#/${each.segment}`]);
    const content = (
      <>
        <Heading title={area.name} />
        {tabs.length > 1 && <Tabs tabs={tabs} current={view.label} />}
        <view.List />
      </>
    );
    return { area, content };
  }
  return { area: AREAS[0], content: <p class="blank">There is no such page.</p> };
}
