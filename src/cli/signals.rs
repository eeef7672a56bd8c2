//! Ctrl-C and SIGTERM. They end the program at once, except while battles are being played:
//! then they raise a flag, so that finished work is saved first.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::Exit;

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

pub fn listen() {
    for signal in [SIGINT, SIGTERM] {
        // If these fail, the signal kills the process, which loses no more than a second's work.
        let _ =
            flag::register_conditional_shutdown(signal, Exit::Interrupted as i32, AT_ONCE.clone());
        let _ = flag::register(signal, stop_flag());
    }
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
