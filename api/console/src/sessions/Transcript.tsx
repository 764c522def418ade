import type { RefObject } from "preact";
import { useCallback, useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useRefusal } from "../api/access.ts";
import { path, post } from "../api/client.ts";
import { useStream } from "../api/stream.ts";
import type { Session } from "../api/types.ts";
import { CardOf } from "../inbox/Card.tsx";
import { localTime } from "../ui/format.ts";
import { Failure, Form, Search, toast, useWork } from "../ui/forms.tsx";
import { Loading } from "../ui/lists.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { LinkState } from "../ui/parts.tsx";
import { Entries, type Entry, type SessionEvent } from "./entries.ts";
import { EntryView } from "./EntryView.tsx";

const BLOCK_SIZE = 25;
const USUAL_HEIGHT = 44;
const FRAME = 40;
const STATUS_CHANGES = new Set([
  "turn.started",
  "turn.resting",
  "turn.ended",
  "approval.requested",
  "approval.settled",
]);

/** `moved` is called when the session's status may have changed, and must keep its identity. */
export function Transcript({ session, moved }: { session: Session; moved: () => void }) {
  const [entries] = useState(() => new Entries());
  const [backlog] = useState(session.lastSequence);
  const [, setDrawn] = useState(0);
  const [sought, setSought] = useState("");
  const scroller = useRef<HTMLDivElement>(null);
  const take = useMemo(() => reader(entries, backlog, moved, () => setDrawn((n) => n + 1)), [entries, backlog, moved]);
  const link = useStream(path`/sessions/${session.id}/events`, take);
  const shown = sought ? entries.all.filter((entry) => mentions(entry, sought.toLowerCase())) : entries.all;
  const blocks = Math.ceil(shown.length / BLOCK_SIZE);
  const toEnd = useCallback(() => scroller.current?.scrollTo({ top: 0 }), []);

  return (
    <div class="transcript">
      <div class="row tools">
        <Search label="Find in transcript" search={setSought} />
        <button onClick={toEnd}>Latest</button>
        <LinkState link={link} />
      </div>
      <div class="scroller" ref={scroller} tabIndex={0} role="region" aria-label="Transcript">
        {entries.sequence < backlog ? (
          <Loading />
        ) : (
          <div class="entries">
            {Array.from({ length: blocks }, (_, index) => (
              <Block
                key={`${sought} ${index}`}
                entries={shown.slice(index * BLOCK_SIZE, (index + 1) * BLOCK_SIZE)}
                isRecent={index >= blocks - 2}
                scroller={scroller}
              />
            ))}
            {sought && blocks === 0 && <p class="blank">Nothing matches.</p>}
            {entries.draft && (
              <div class="entry agent draft">
                <Markdown text={entries.draft} />
              </div>
            )}
            {session.waitingReason && (
              <p class="banner warn">
                {session.waitingReason} {session.waitingUntil && `Until ${localTime(session.waitingUntil)}.`}
              </p>
            )}
            {session.approvalId && <CardOf id={session.approvalId} />}
          </div>
        )}
      </div>
      <Composer session={session} sent={toEnd} />
    </div>
  );
}

/** Draws nothing while the backlog comes in, and then at most once a frame. */
function reader(entries: Entries, backlog: number, moved: () => void, draw: () => void) {
  let due = false;
  return (events: SessionEvent[]) => {
    events.forEach((event) => entries.add(event));
    if (events.some((event) => event.sequence > backlog && STATUS_CHANGES.has(event.type))) moved();
    if (due || entries.sequence < backlog) return;
    due = true;
    draw();
    setTimeout(() => {
      due = false;
      draw();
    }, FRAME);
  };
}

function mentions(entry: Entry, text: string): boolean {
  const texts = entry.kind === "call" ? [entry.text, entry.arguments, entry.output] : [entry.text];
  return texts.some((each) => each?.toLowerCase().includes(text));
}

/** Far from the view it is an empty box of the height that it last had. */
function Block(props: { entries: Entry[]; isRecent: boolean; scroller: RefObject<HTMLElement | null> }) {
  const { entries, isRecent, scroller } = props;
  const box = useRef<HTMLDivElement>(null);
  const [gap, setGap] = useState(isRecent ? undefined : entries.length * USUAL_HEIGHT);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (sightings) => {
        const last = sightings.at(-1);
        setGap(last?.isIntersecting ? undefined : last?.boundingClientRect.height);
      },
      { root: scroller.current, rootMargin: "1200px 0px" },
    );
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [scroller]);
  const isShown = isRecent || gap === undefined;
  return (
    <div ref={box} class="block" style={{ height: isShown ? "auto" : `${gap}px` }}>
      {isShown && entries.map((entry) => <EntryView key={entry.sequence} entry={entry} />)}
    </div>
  );
}

const PURPOSES = {
  idle: ["Resume with a message", "Send"],
  running: ["Steer the running turn", "Steer"],
  waiting: ["Queue a message", "Queue"],
};

function Composer({ session, sent }: { session: Session; sent: () => void }) {
  const [text, setText] = useState("");
  const work = useWork();
  const refusal = useRefusal("operator");
  const [hint, verb] = PURPOSES[session.status];
  const send = async () => {
    const receipt = await post<{ disposition: string; turn: number }>(path`/sessions/${session.id}/messages`, { text });
    if (receipt.disposition === "active_steer") toast.set({ text: "The agent reads it before its next answer." });
    if (receipt.disposition === "next_turn_buffer") toast.set({ text: `Queued as turn ${receipt.turn}.` });
    setText((now) => (now === text ? "" : now));
    sent();
  };
  return (
    <Form class="composer" submit={() => work.run(send)}>
      <Failure error={work.error} />
      <textarea
        aria-label="Message"
        placeholder={refusal ?? hint}
        disabled={refusal !== undefined}
        rows={1}
        required
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <button class="primary" disabled={refusal !== undefined} aria-busy={work.busy}>
        {verb}
      </button>
    </Form>
  );
}
