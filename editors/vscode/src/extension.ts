// Starts `skillkit lsp`, and offers the commands. All that is known about skills is in the program.

import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { Commands } from "./commands";
import { findProgram, PATH_SETTING } from "./program";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("skillkit");
  const serverLog = vscode.window.createOutputChannel("skillkit language server", { log: true });
  const commands = new Commands(output);
  context.subscriptions.push(
    output,
    serverLog,
    register("skillkit.newSkill", (): Promise<void> => commands.newSkill()),
    register("skillkit.sync", (): Promise<void> => commands.sync()),
    register("skillkit.openAuditReport", (): Promise<void> => commands.openAuditReport()),
    vscode.workspace.onDidChangeConfiguration((change): void => {
      if (change.affectsConfiguration(PATH_SETTING)) restartServer(serverLog).catch(showError);
    }),
  );
  await restartServer(serverLog).catch(showError);
}

export async function deactivate(): Promise<void> {
  const running = client?.isRunning() ? client : undefined;
  client = undefined;
  await running?.stop();
}

async function restartServer(log: vscode.LogOutputChannel): Promise<void> {
  await deactivate();
  client = new LanguageClient(
    "skillkit",
    "skillkit",
    // The server finds each file's catalog by itself, so it need not start in the workspace.
    { command: await findProgram(), args: ["lsp"], options: { cwd: homedir() } },
    // A skill's scripts may be in any language. The server is silent on files outside a catalog.
    { documentSelector: [{ scheme: "file" }], outputChannel: log },
  );
  await client.start();
}

function register(command: string, action: () => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(command, (): Promise<void> => action().catch(showError));
}

function showError(error: unknown): void {
  const message = error instanceof Error ? error.message : String(error);
  // A notification turns `[text](command:…)` into a link, and a message may quote a stranger's skill.
  void vscode.window.showErrorMessage(message.replaceAll("](", "] ("));
}
