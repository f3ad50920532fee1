//! Runs a command of the user's own, and reads its answer.

use std::{
    io::{Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use super::{describe_io, interrupt};

/// An answer takes far less. This bounds a command that never stops printing.
const MAX_BYTES_READ: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(5);
/// How long a command that has ended may keep its output open through a process that it started.
const GRACE: Duration = Duration::from_secs(1);

pub enum CommandFailure {
    NotStarted(String),
    Late,
    Failed { status: ExitStatus, stderr: String },
}

/// What `command` prints when the system's shell runs it with `input` on its stdin.
///
/// One that is late is ended with all that it started. Ctrl-C at the terminal does not reach it, so call this inside
/// [`interrupt::held_during`], and a signal ends it in the same way.
pub fn ask_command(
    command: &str,
    input: String,
    timeout: Duration,
) -> Result<String, CommandFailure> {
    interrupt::check().map_err(|error| CommandFailure::NotStarted(describe_io(&error)))?;
    let spawned = shell(command)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child = spawned.map_err(|error| CommandFailure::NotStarted(describe_io(&error)))?;
    let deadline = Instant::now() + timeout;
    // On threads that nobody waits for, since the command need not read or close its pipes.
    let stdin = child.stdin.take();
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let answer = match wait_until(&mut child, deadline) {
        None => None,
        Some(status) if status.success() => {
            receive_until(&stdout, deadline.max(Instant::now() + GRACE))
        }
        Some(status) => {
            let stderr = stderr.recv_timeout(GRACE).unwrap_or_default();
            return Err(CommandFailure::Failed { status, stderr });
        }
    };
    if answer.is_none() {
        end_with_children(&child);
        _ = child.kill();
        _ = child.wait();
    }
    answer.ok_or(CommandFailure::Late)
}

#[cfg(not(windows))]
fn shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("sh");
    // A group of its own lets one signal reach all that it starts.
    shell.args(["-c", command]).process_group(0);
    shell
}

#[cfg(not(windows))]
fn end_with_children(shell: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    _ = kill_process_group(Pid::from_child(shell), Signal::KILL);
}

#[cfg(windows)]
fn end_with_children(shell: &Child) {
    _ = Command::new("taskkill")
        .args(["/T", "/F", "/PID", &shell.id().to_string()])
        .output();
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;
    // `cmd` does not undo the quoting that other programs' arguments get.
    let mut shell = Command::new("cmd");
    shell.raw_arg(format!("/S /C \"{command}\""));
    shell
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (send, receive) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = pipe.map(|pipe| pipe.take(MAX_BYTES_READ).read_to_end(&mut bytes));
        send.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receive
}

fn may_wait(deadline: Instant) -> bool {
    Instant::now() < deadline && interrupt::check().is_ok()
}

fn wait_until(child: &mut Child, deadline: Instant) -> Option<ExitStatus> {
    while may_wait(deadline) {
        match child.try_wait() {
            Ok(None) => thread::sleep(POLL),
            ended => return ended.ok().flatten(),
        }
    }
    None
}

fn receive_until(output: &Receiver<String>, deadline: Instant) -> Option<String> {
    while may_wait(deadline) {
        if let Ok(text) = output.recv_timeout(POLL) {
            return Some(text);
        }
    }
    None
}
