import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useRefusal } from "../api/access.ts";
import { explain } from "../api/client.ts";
import { useQuery } from "../api/query.ts";
import type { Level, Page } from "../api/types.ts";
import { Cell } from "./cell.ts";

/** The latest outcome that has no place of its own on the page. */
export const toast = new Cell<{ text: string; bad?: boolean } | undefined>(undefined);

/** The fields of a form that have a value. */
export type Values = Record<string, string | undefined>;

/** Runs one piece of work at a time, and keeps why the last one failed. */
export function useWork() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const run = (work: () => Promise<unknown>) => {
    if (busy) return;
    setBusy(true);
    setError(undefined);
    work()
      .catch((problem: unknown) => setError(explain(problem)))
      .finally(() => setBusy(false));
  };
  return { busy, error, run };
}

export function Failure({ error }: { error: string | undefined }) {
  return error ? (
    <p class="problem" role="alert">
      {error}
    </p>
  ) : null;
}

/** A button that is dimmed for this token, and says why when it is pressed. */
function Refused({ label, why }: { label: string; why: string }) {
  return (
    <button type="button" class="refused" title={why} onClick={() => toast.set({ text: why, bad: true })}>
      {label}
    </button>
  );
}

interface ActionProps {
  label: string;
  run: () => Promise<unknown>;
  done?: string;
  needs?: Level;
}

export function Action({ label, run, done, needs = "operator" }: ActionProps) {
  const refusal = useRefusal(needs);
  const work = useWork();
  if (refusal) return <Refused label={label} why={refusal} />;
  const report = () =>
    run().then(
      () => done && toast.set({ text: done }),
      (error: unknown) => toast.set({ text: explain(error), bad: true }),
    );
  return (
    <button type="button" aria-busy={work.busy} onClick={() => work.run(report)}>
      {label}
    </button>
  );
}

export function Dialog({ title, close, children }: { title: string; close: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener instanceof HTMLElement && opener.focus());
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={close}>
      <h2 id={heading}>{title}</h2>
      {children}
    </dialog>
  );
}

interface AskProps {
  label: string;
  title?: string;
  /** The button that submits. By default the label. */
  verb?: string;
  tone?: "primary" | "danger";
  submit: (values: Values) => Promise<unknown>;
  children?: ComponentChildren;
}

/** A button that asks for values, or only for confirmation, before it acts. */
export function Ask({ label, title = label, verb = label, tone, submit, children }: AskProps) {
  const [open, setOpen] = useState(false);
  const work = useWork();
  const refusal = useRefusal("operator");
  if (refusal) return <Refused label={label} why={refusal} />;
  const close = () => setOpen(false);
  return (
    <>
      <button type="button" class={tone === "primary" ? tone : undefined} onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && (
        <Dialog title={title} close={close}>
          <Form submit={(values) => work.run(() => submit(values).then(close))}>
            {children}
            <Failure error={work.error} />
            <div class="row end">
              <button type="button" onClick={close}>
                Close
              </button>
              <button class={tone ?? "primary"} aria-busy={work.busy}>
                {verb}
              </button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}

/** Ctrl+Enter submits it from a text area too. */
export function Form(props: { submit: (values: Values) => void; class?: string; children: ComponentChildren }) {
  return (
    <form
      class={props.class ?? "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        props.submit(Object.fromEntries([...new FormData(event.currentTarget)].filter(([, value]) => value)) as Values);
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }
      }}
    >
      {props.children}
    </form>
  );
}

interface FieldProps {
  label: string;
  name: string;
  hint?: string | undefined;
  required?: boolean;
}

export function Field({ label, hint, lines, ...input }: FieldProps & { lines?: number }) {
  return (
    <label class="field">
      <span>{label}</span>
      {lines ? (
        <textarea rows={lines} placeholder={hint} {...input} />
      ) : (
        <input autocomplete="off" placeholder={hint} {...input} />
      )}
    </label>
  );
}

/** A field that suggests the names in one of the API's lists. */
export function NameField({ label, hint, route, ...input }: FieldProps & { route: string }) {
  const list = useId();
  const names = useQuery<Page<{ name: string }>>(route).data?.items ?? [];
  return (
    <label class="field">
      <span>{label}</span>
      <input autocomplete="off" list={list} placeholder={hint} {...input} />
      <datalist id={list}>
        {names.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </label>
  );
}

export function Check({ label, name }: { label: string; name: string }) {
  return (
    <label class="check">
      <input type="checkbox" name={name} /> {label}
    </label>
  );
}

/** The options are labels by their value. */
export function Choice(props: {
  label: string;
  value: string;
  options: Record<string, string>;
  choose: (value: string) => void;
}) {
  return (
    <select aria-label={props.label} value={props.value} onChange={(event) => props.choose(event.currentTarget.value)}>
      {Object.entries(props.options).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** A filter's options: all, or one of these. */
export function anyOf(all: string, values: string[]): Record<string, string> {
  return { "": all, ...Object.fromEntries(values.map((value) => [value, value])) };
}

/** `search` is called once typing pauses, and must keep its identity. */
export function Search({ label, search }: { label: string; search: (text: string) => void }) {
  const [text, setText] = useState("");
  useEffect(() => {
    const pause = setTimeout(() => search(text.trim()), 200);
    return () => clearTimeout(pause);
  }, [text, search]);
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
    />
  );
}
