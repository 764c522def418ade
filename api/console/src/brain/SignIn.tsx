import { useState } from "preact/hooks";
import { post } from "../api/client.ts";
import { Action, Dialog, Failure, Field, Form, useWork } from "../ui/forms.tsx";
import { OutsideLink } from "../ui/parts.tsx";

/** `route` makes the link. */
export function SignIn({ route }: { route: string }) {
  const [link, setLink] = useState<{ server: string; url: string }>();
  const work = useWork();
  const close = () => setLink(undefined);
  return (
    <>
      <Action label="Sign in" run={async () => setLink(await post(route))} />
      {link && (
        <Dialog title={`Sign in to ${link.server}`} close={close}>
          <Form submit={(values) => work.run(() => post("/oauth/callback", values).then(close))}>
            <p>
              <OutsideLink href={link.url}>Sign in at {URL.parse(link.url)?.host} ↗</OutsideLink>. The link works once,
              for 15 minutes.
            </p>
            <Field label="If its last page does not load, paste that page's address" name="address" required />
            <Failure error={work.error} />
            <div class="row end">
              <button type="button" onClick={close}>
                Close
              </button>
              <button class="primary">Finish</button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
