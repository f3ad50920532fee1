// Finds the skillkit program and runs it. Nothing that a workspace holds can choose which program that is.

import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const PATH_SETTING = "skillkit.path";

const FILE_NAME = process.platform === "win32" ? "skillkit.exe" : "skillkit";
const HOW_TO_INSTALL =
  "Install a wheel of a release with `pip install FILE`, or run `cargo install --locked --path .` in a clone of " +
  `skillkit. If it is installed, give its absolute path in the setting \`${PATH_SETTING}\`.`;

export interface Outcome {
  /** 0: all is well. 1: something is left to mend. 2: the job could not be done. */
  status: number;
  stdout: string;
  stderr: string;
}

/** The program's absolute path. If there is none, the error says how to get one. */
export async function findProgram(): Promise<string> {
  const chosen = vscode.workspace.getConfiguration().get(PATH_SETTING, "").trim();
  // A relative path, in the setting or on PATH, would lead into whichever workspace is open.
  const candidates = (chosen ? [withHome(chosen)] : placesOnPath()).filter((each): boolean => path.isAbsolute(each));
  for (const candidate of candidates) {
    if (await isProgram(candidate)) {
      return candidate;
    }
  }
  const cause = chosen ? `\`${chosen}\` is not the absolute path of a program.` : "skillkit is not on PATH.";
  throw new Error(`${cause} ${HOW_TO_INSTALL}`);
}

/** Runs the program with no shell, so that what the user typed stays text. */
export async function runProgram(folder: vscode.Uri, args: string[]): Promise<Outcome> {
  const program = await findProgram();
  return new Promise((resolve, reject): void => {
    execFile(program, args, { cwd: folder.fsPath, maxBuffer: Infinity }, (error, stdout, stderr): void => {
      if (error && typeof error.code !== "number") {
        reject(new Error(error.message));
      } else {
        resolve({ status: Number(error?.code ?? 0), stdout, stderr });
      }
    });
  });
}

function placesOnPath(): string[] {
  return (process.env.PATH ?? "").split(path.delimiter).map((folder): string => path.join(folder, FILE_NAME));
}

function withHome(place: string): string {
  return /^~[/\\]/.test(place) ? path.join(homedir(), place.slice(2)) : place;
}

async function isProgram(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}
