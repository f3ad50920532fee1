//! Ctrl-C and SIGTERM wait while a plan is being written or a judge is running, and end the program at once at any other time.

use std::{
    io,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag, low_level,
};

static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let is_idle = Arc::new(AtomicBool::new(true));
    for signal in [SIGINT, SIGTERM] {
        // Where no handler can be set, the signal kills, and the journal covers that.
        _ = flag::register_conditional_default(signal, Arc::clone(&is_idle))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize));
    }
    is_idle
});

/// The signal that is waiting, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn held_during<T>(work: impl FnOnce() -> T) -> T {
    IS_IDLE.store(false, SeqCst);
    let result = work();
    IS_IDLE.store(true, SeqCst);
    result
}

/// Fails once a signal is waiting.
pub fn check() -> io::Result<()> {
    // Not `ErrorKind::Interrupted`, which the standard library takes as a reason to try again.
    if CAUGHT.load(SeqCst) == 0 {
        Ok(())
    } else {
        Err(io::Error::other("interrupted"))
    }
}

/// Ends the program by the signal that had to wait, if one did, so that a calling script stops too.
pub fn yield_to_signal() {
    if let signal @ 1.. = CAUGHT.load(SeqCst) {
        _ = low_level::emulate_default_handler(signal as i32);
    }
}
