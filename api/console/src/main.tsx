import { render } from "preact";
import { Me } from "./api/access.ts";
import { token } from "./api/client.ts";
import { useQuery } from "./api/query.ts";
import type { Identity } from "./api/types.ts";
import { Shell } from "./Shell.tsx";
import { useCell } from "./ui/cell.ts";
import { Unlock, useLink } from "./Unlock.tsx";
import "./style/index.css";

function Console() {
  const isLocked = useCell(token) === undefined;
  const { redeeming, refusal } = useLink();
  if (redeeming) return null;
  return isLocked ? <Unlock refusal={refusal} /> : <Unlocked />;
}

function Unlocked() {
  return (
    <Me.Provider value={useQuery<Identity>("/me").data}>
      <Shell />
    </Me.Provider>
  );
}

render(<Console />, document.body.appendChild(document.createElement("div")));
