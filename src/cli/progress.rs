//! A progress bar on stderr, for work that has taken a second.

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::source::progress;

const PATIENCE: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(80);

/// Dropping it clears the bar.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    /// Shows nothing unless stderr is a terminal.
    pub fn start() -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let (stop, stopped) = mpsc::channel::<()>();
        let draw = move || {
            let still_working =
                |wait: Duration| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !still_working(PATIENCE) {
                return;
            }
            let style = ProgressStyle::with_template("{spinner} {bar:40} {percent}%")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(0).with_style(style);
            while still_working(FRAME) {
                let (done, expected) = progress::now();
                bar.set_length(expected.max(1));
                bar.set_position(done);
            }
            bar.finish_and_clear();
        };
        Self(
            thread::Builder::new()
                .spawn(draw)
                .ok()
                .map(|thread| (stop, thread)),
        )
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}
