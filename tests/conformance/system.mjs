// The system that a case runs on, and what its disk can do. A case that does not fit it is skipped.
import { existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Set where Node is Linux's and the command line is a Windows program. */
export const IN_WINE = Boolean(process.env.SKILLSCOPE_WINE);
export const SYSTEM = IN_WINE ? "windows" : ({ win32: "windows", darwin: "macos" }[process.platform] ?? "linux");

/** A path as the program under test knows it, with `/` so that it can stand in JSON and TOML. */
export function asSeen(path) {
  if (IN_WINE) return `Z:${path}`;
  return SYSTEM === "windows" ? path.replaceAll("\\", "/") : path;
}

/** A path from the program under test, as Node can open it. */
export const fromSeen = (path) => (IN_WINE ? path.replace(/^Z:/, "").replaceAll("\\", "/") : path);

function probe() {
  const folder = mkdtempSync(join(tmpdir(), "probe-"));
  try {
    writeFileSync(join(folder, "name"), "");
    const disk = IN_WINE || existsSync(join(folder, "NAME")) ? "folding" : "exact";
    try {
      symlinkSync("name", join(folder, "link"));
      // Wine shows a Unix link as the thing that it leads to.
      return { disk, hasLinks: !IN_WINE };
    } catch (error) {
      if (error.code !== "EPERM") throw error;
      return { disk, hasLinks: false };
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const here = probe();

const DEVICE = /(^|\/)(con|prn|aux|nul|com[1-9]|lpt[1-9])($|[./])/i;

/** What the case needs and this system lacks, if anything. */
export function lacking({ systems, disk, files }) {
  if (systems && !systems.includes(SYSTEM)) return systems.join(" or ");
  if (disk && disk !== here.disk) return `a disk that ${disk === "exact" ? "heeds" : "ignores"} case`;
  if (SYSTEM === "windows" && Object.keys(files).some((path) => DEVICE.test(path))) return "names such as nul";
  const hasLink = Object.values(files).some((value) => typeof value === "object" && "link" in value);
  return hasLink && !here.hasLinks ? "symbolic links" : undefined;
}
