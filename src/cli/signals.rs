//! Ctrl-C and SIGTERM. They end the program at once, except while battles are being played:
//! then they raise a flag, so that finished work is saved first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::Exit;

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// The last signal that came, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn listen() {
    for signal in [SIGINT, SIGTERM] {
        // If these fail, the signal kills the process, which loses no more than a second's work.
        let _ = if can_die_of_a_signal() {
            flag::register_conditional_default(signal, AT_ONCE.clone())
        } else {
            flag::register_conditional_shutdown(signal, Exit::Interrupted as i32, AT_ONCE.clone())
        };
        let _ = flag::register_usize(signal, CAUGHT.clone(), signal as usize);
        let _ = flag::register(signal, stop_flag());
    }
}

/// On Windows that would be exit 3, and the first process of a container is immune.
fn can_die_of_a_signal() -> bool {
    cfg!(unix) && std::process::id() != 1
}

/// A shell goes on with its loop or script unless the program that it waits for dies of the signal.
pub fn die_if_signalled() {
    let signal = CAUGHT.load(SeqCst);
    if signal != 0 && can_die_of_a_signal() {
        // If this fails, the exit code still tells.
        let _ = low_level::emulate_default_handler(signal as i32);
    }
}

pub fn has_come() -> bool {
    STOP.load(SeqCst)
}

pub fn stop_flag() -> Arc<AtomicBool> {
    STOP.clone()
}

/// Runs `work`, which watches [`stop_flag`].
pub fn deferred<T>(work: impl FnOnce() -> T) -> T {
    AT_ONCE.store(false, SeqCst);
    let result = work();
    AT_ONCE.store(true, SeqCst);
    result
}
