// The three commands of the palette. Each runs the program in one folder of the workspace.

import * as path from "node:path";
import * as vscode from "vscode";

import { type Outcome, runProgram } from "./program";

const COULD_NOT_DO_THE_JOB = 2;

export class Commands {
  constructor(private readonly output: vscode.OutputChannel) {}

  async newSkill(): Promise<void> {
    const folder = await chooseFolder();
    if (!folder) return;
    const name = await vscode.window.showInputBox({
      title: "New skill",
      prompt: "Its name, in lowercase letters, digits and hyphens",
      ignoreFocusOut: true,
    });
    if (!name) return;
    const description = await vscode.window.showInputBox({
      title: "New skill",
      prompt: "What it does and when to use it. Hosts choose a skill by this.",
      ignoreFocusOut: true,
    });
    if (description === undefined) return;

    const options = description ? [`--description=${description}`] : [];
    const { stdout } = await this.run(folder, ["new", ...options, "--", name.trim()]);
    // What it printed ends with the next steps.
    this.output.show(true);
    const skillFile = /^created (.*SKILL\.md)$/m.exec(stdout)?.[1];
    if (skillFile) {
      await vscode.window.showTextDocument(vscode.Uri.file(path.resolve(folder.fsPath, skillFile)));
    }
  }

  async sync(): Promise<void> {
    const folder = await chooseFolder();
    if (!folder || !(await saveEditsIn(folder))) return;
    const { status } = await this.run(folder, ["sync"]);
    this.output.show(true);
    if (status !== 0) {
      void vscode.window.showWarningMessage("Sync left something for you to settle. The Output panel says what.");
    }
  }

  async openAuditReport(): Promise<void> {
    const folder = await chooseFolder();
    if (!folder) return;
    const { stdout, stderr, status } = await runProgram(folder, ["audit", "--format=html"]);
    if (status >= COULD_NOT_DO_THE_JOB) throw new Error(stderr);
    const panel = vscode.window.createWebviewPanel("skillkit.audit", "Skill audit", vscode.ViewColumn.Active, {
      enableScripts: true,
      enableFindWidget: true,
      retainContextWhenHidden: true,
      localResourceRoots: [],
    });
    panel.webview.html = stdout;
  }

  private async run(folder: vscode.Uri, args: string[]): Promise<Outcome> {
    const outcome = await runProgram(folder, args);
    this.output.append(outcome.stdout + outcome.stderr);
    if (outcome.status >= COULD_NOT_DO_THE_JOB) throw new Error(outcome.stderr);
    return outcome;
  }
}

/** The folder of the file in view, the only folder, or the one that the user picks. */
async function chooseFolder(): Promise<vscode.Uri | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error("Open the folder of your project first.");
  const fileInView = vscode.window.activeTextEditor?.document.uri;
  const folder =
    (fileInView && vscode.workspace.getWorkspaceFolder(fileInView)) ??
    (folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick());
  return folder?.uri;
}

/** The program reads and writes the files on disk, so an unsaved edit would be missed, and then be in conflict. */
async function saveEditsIn(folder: vscode.Uri): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter(
    (document): boolean => document.isDirty && vscode.workspace.getWorkspaceFolder(document.uri)?.uri.path === folder.path,
  );
  if (unsaved.length === 0) return true;
  const detail = unsaved.map((document): string => vscode.workspace.asRelativePath(document.uri)).join("\n");
  if (!(await vscode.window.showWarningMessage("Save these files and sync?", { modal: true, detail }, "Save and sync"))) {
    return false;
  }
  const saved = await Promise.all(unsaved.map((document): Thenable<boolean> => document.save()));
  return saved.every(Boolean);
}
