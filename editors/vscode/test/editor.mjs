// Uses the packaged extension in a real VS Code, by keyboard. Started by .ci/steps/71-vscode.sh.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { chromium } from "playwright-core";

const [home, browserPath] = process.argv.slice(2);
const ADDRESS = "127.0.0.1:8123";
const PATIENCE_MS = 120_000;
const PROMPT = "project/.github/prompts/diff-summary.prompt.md";
const SKILL_FOLDER = "project/skills/review/diff-summary";
const USER_SETTINGS = {
  "workbench.startupEditor": "none",
  "telemetry.telemetryLevel": "off",
  "git.enabled": false,
  "chat.disableAIFeatures": true,
  "chat.agentHost.enabled": false,
  "editor.cursorBlinking": "solid",
  "files.autoSave": "off",
};

const exists = (file) => fs.existsSync(path.join(home, file));
const read = (file) => fs.readFileSync(path.join(home, file), "utf8");
const edit = (file, old, replacement) => write(file, read(file).replace(old, replacement));

function write(file, text, mode) {
  fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
  fs.writeFileSync(path.join(home, file), text, { mode });
}

async function until(what, isSo) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isSo())) {
    assert(Date.now() < deadline, `never saw that ${what}`);
    await pause(300);
  }
  console.log(`ok: ${what}`);
}

async function startEditor() {
  write("data/User/settings.json", JSON.stringify(USER_SETTINGS));
  // VS Code takes PATH from a login shell.
  write(".profile", `PATH='${home}/bin':$PATH\n`);
  const folders = [`--user-data-dir=${home}/data`, `--extensions-dir=${home}/extensions`];
  // Unpacked by hand, because `--install-extension` never ends in this build of code-server.
  execFileSync("python3", ["-m", "zipfile", "-e", "dist/skillkit.vsix", `${home}/unpacked`]);
  fs.cpSync(`${home}/unpacked/extension`, `${home}/extensions/skillkit`, { recursive: true });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  spawn("code-server", [...folders, ...quiet, "--auth=none", `--bind-addr=${ADDRESS}`, `${home}/project`], {
    stdio: "ignore",
  }).unref();
  await until("the editor answers", () => fetch(`http://${ADDRESS}/healthz`).catch(() => false));
  const browser = await chromium.launch({ executablePath: browserPath });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(`http://${ADDRESS}/`);
  await page.locator(".explorer-folders-view").getByText("skills").first().waitFor();
  return page;
}

/** Types into the box of "Go to File", where `>` leads to the commands, and takes the entry called `label`. */
async function pick(page, typed, label) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(typed);
  await page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click();
}

const runCommand = (page, title) => pick(page, `>${title}`, title);

async function answer(page, question, text) {
  await page.locator(".quick-input-message").getByText(question).waitFor();
  await page.locator(".quick-input-box input").fill(text);
  await page.keyboard.press("Enter");
}

async function mendsAFinding(page) {
  await pick(page, "diff-summary.prompt.md", "diff-summary.prompt.md");
  await runCommand(page, "View: Focus Problems");
  const finding = page.locator(".markers-panel .monaco-list-row", { hasText: "skillkit" }).first();
  await finding.click();
  assert.match(await finding.innerText(), /`mode`/);
  console.log("ok: the finding is shown");
  await runCommand(page, "View: Focus Active Editor Group");
  await runCommand(page, "Quick Fix...");
  await page.locator(".action-widget").getByText(/`mode` into `agent`/i).waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".tab.dirty").waitFor();
  await runCommand(page, "File: Save");
  await until("the quick fix is applied", () => /^agent: /m.test(read(PROMPT)));
}

async function createsASkill(page) {
  const description = "--Reads `logs`: $(all) of them. Use when a build fails.";
  await runCommand(page, "skillkit: New skill");
  await answer(page, "Its name", "log-reader");
  await answer(page, "What it does", description);
  await page.locator(".tab.active", { hasText: "SKILL.md" }).waitFor();
  const created = fs.readdirSync(`${home}/project`, { recursive: true }).find((file) => file.endsWith("log-reader/SKILL.md"));
  assert(read(`project/${created}`).includes(description));
  console.log("ok: the skill is created and opened");
}

async function syncsAnEdit(page) {
  edit(`${SKILL_FOLDER}/README.md`, "50 files", "80 files");
  await runCommand(page, "skillkit: Sync");
  await until("sync copies the edit", () => read(`${SKILL_FOLDER}/SKILL.md`).includes("80 files"));
}

async function showsTheAudit(page) {
  await runCommand(page, "skillkit: Open audit report");
  const report = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await report.getByText("log-reader").locator("visible=true").first().waitFor();
  console.log("ok: the audit is shown");
}

async function saysHowToInstall(page) {
  fs.rmSync(`${home}/bin/skillkit`);
  await runCommand(page, "skillkit: Sync");
  await page.locator(".notifications-toasts").getByText("skillkit is not on PATH. Install").waitFor();
  console.log("ok: a missing program is explained");
}

// The workspace names a program of its own, which must never run.
write("project/decoy", `#!/bin/sh\ntouch '${home}/decoy-ran'\n`, 0o755);
write("project/.vscode/settings.json", JSON.stringify({ "skillkit.path": `${home}/project/decoy` }));
const commit = "git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm start";
execFileSync("sh", ["-c", commit], { cwd: `${home}/project` });
edit(PROMPT, /^agent:/m, "mode:");

const page = await startEditor();
try {
  for (const scene of [mendsAFinding, createsASkill, syncsAnEdit, showsTheAudit, saysHowToInstall]) {
    await scene(page);
  }
  assert(!exists("decoy-ran"), "the workspace chose the program");
} finally {
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await page.context().browser().close();
}
