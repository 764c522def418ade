import { render } from "preact";
import { token } from "./api/client.ts";
import { Shell } from "./Shell.tsx";
import { useCell } from "./ui/cell.ts";
import { Unlock } from "./Unlock.tsx";
import "./style/index.css";

function Console() {
  return useCell(token) === undefined ? <Unlock /> : <Shell />;
}

render(<Console />, document.body.appendChild(document.createElement("div")));
