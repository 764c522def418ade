import { Graph as Dagre, layout } from "@dagrejs/dagre";
import { useMemo } from "preact/hooks";
import { toneOf } from "../ui/parts.tsx";

export interface GraphNode {
  id: string;
  detail: string;
  status: string;
}

export interface GraphEdge {
  from: string;
  to: string;
  label?: string | undefined;
}

interface Point {
  x: number;
  y: number;
}

const WIDTH = 164;
const HEIGHT = 56;
const LONGEST_LABEL = 24;

function arrange(ids: string[], edges: GraphEdge[]) {
  const graph = new Dagre({ multigraph: true }).setGraph({ nodesep: 14, ranksep: 40, marginx: 4, marginy: 8 });
  // By number, since a step may be called anything, such as "constructor".
  const numbers = new Map(ids.map((id, index) => [id, String(index)]));
  numbers.forEach((number) => graph.setNode(number, { width: WIDTH, height: HEIGHT }));
  const lines = edges.flatMap(({ from, to, label = "" }, index) => {
    const [start, end] = [numbers.get(from), numbers.get(to)];
    if (start === undefined || end === undefined) return [];
    const text = label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}…` : label;
    const size = text ? { width: text.length * 6.5, height: 14, labelpos: "c" } : {};
    const line = { text, title: label, points: [] as Point[], x: 0, y: 0, ...size };
    graph.setEdge(start, end, line, String(index));
    return [line];
  });
  layout(graph);
  const { width, height } = graph.graph() as { width: number; height: number };
  return { width, height, lines, places: ids.map((_, index) => graph.node(String(index)) as Point) };
}

/** A curve through the midpoints between the points. */
function curve(points: Point[]): string {
  const rest = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2] ?? point;
    const end = index === points.length - 3 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${point.x},${point.y} ${end.x},${end.y}`;
  });
  return `M${points[0]?.x ?? 0},${points[0]?.y ?? 0}${rest.join("")}`;
}

export function Graph(props: {
  nodes: GraphNode[];
  edges: GraphEdge[];
  chosen: string | undefined;
  choose: (id: string) => void;
}) {
  // Only a change of shape moves anything.
  const shape = JSON.stringify([props.nodes.map((node) => node.id), props.edges]);
  const drawn = useMemo(() => arrange(...(JSON.parse(shape) as Parameters<typeof arrange>)), [shape]);
  if (props.nodes.length === 0) return <p class="blank">No steps yet.</p>;
  return (
    <div class="graph" role="group" aria-label="Graph">
      <div style={{ width: `${drawn.width}px`, height: `${drawn.height}px` }}>
        <svg width={drawn.width} height={drawn.height} aria-hidden="true">
          <marker id="arrow" markerWidth={7} markerHeight={6} refX={6} refY={3} orient="auto">
            <polygon points="0,0 6,3 0,6" />
          </marker>
          {drawn.lines.map((line, index) => (
            <g key={index}>
              <title>{line.title}</title>
              <path d={curve(line.points)} marker-end="url(#arrow)" />
              <text x={line.x} y={line.y}>
                {line.text}
              </text>
            </g>
          ))}
        </svg>
        {props.nodes.map((node, index) => {
          const { x = 0, y = 0 } = drawn.places[index] ?? {};
          return (
            <button
              key={node.id}
              class={`node ${toneOf(node.status)}`}
              style={{ left: `${x}px`, top: `${y}px`, width: `${WIDTH}px`, height: `${HEIGHT}px` }}
              aria-pressed={node.id === props.chosen}
              onClick={() => props.choose(node.id)}
            >
              <b>{node.id}</b>
              <small>{node.detail}</small>
            </button>
          );
        })}
      </div>
    </div>
  );
}
