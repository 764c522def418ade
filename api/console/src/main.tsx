import { render } from "preact";
import { token } from "./api/client.ts";
import { Shell } from "./Shell.tsx";
import { useCell } from "./ui/cell.ts";
import { Unlock, useLink } from "./Unlock.tsx";
import "./style/index.css";

function Console() {
  const isLocked = useCell(token) === undefined;
  const { redeeming, refusal } = useLink();
  if (redeeming) return null;
  return isLocked ? <Unlock refusal={refusal} /> : <Shell />;
}

render(<Console />, document.body.appendChild(document.createElement("div")));
