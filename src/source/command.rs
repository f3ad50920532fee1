//! Runs a command of the user's own, and reads its answer.

use std::{
    io::{Read, Write},
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use super::describe_io;

/// An answer takes far less. This bounds a command that never stops printing.
const MOST_BYTES_READ: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(5);
/// How long a command that has ended may keep its output open through a process that it started.
const GRACE: Duration = Duration::from_secs(1);

pub enum CommandFailure {
    NotStarted(String),
    Late,
    Failed { status: ExitStatus, stderr: String },
}

/// What `command` prints when the system's shell runs it with `input` on its stdin.
pub fn ask_command(
    command: &str,
    input: String,
    timeout: Duration,
) -> Result<String, CommandFailure> {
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
    match wait_until(&mut child, deadline).ok_or(CommandFailure::Late)? {
        status if status.success() => {
            let patience = deadline
                .saturating_duration_since(Instant::now())
                .max(GRACE);
            stdout
                .recv_timeout(patience)
                .map_err(|_| CommandFailure::Late)
        }
        status => Err(CommandFailure::Failed {
            status,
            stderr: stderr.recv_timeout(GRACE).unwrap_or_default(),
        }),
    }
}

#[cfg(not(windows))]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]);
    shell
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
        _ = pipe.map(|pipe| pipe.take(MOST_BYTES_READ).read_to_end(&mut bytes));
        send.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receive
}

fn wait_until(child: &mut Child, deadline: Instant) -> Option<ExitStatus> {
    while Instant::now() < deadline {
        match child.try_wait() {
            Ok(None) => thread::sleep(POLL),
            ended => return ended.ok().flatten(),
        }
    }
    _ = child.kill();
    _ = child.wait();
    None
}
