//! Writes lines from a thread of its own, so that a stalled reader never stalls admission.

use std::{
    io::{self, Write},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use prometheus_client::metrics::counter::Counter;

/// Some thousands of decisions. Lines past it are dropped, and counted.
const LARGEST_BACKLOG: usize = 2 << 20;

/// Lines gather for this long and go out in one write. Waking the thread for each would cost more than judging it.
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Sink(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    dropped: Counter,
}

#[derive(Default)]
struct State {
    backlog: Vec<u8>,
    is_writing: bool,
}

impl Sink {
    pub fn new(mut output: impl Write + Send + 'static, dropped: Counter) -> io::Result<Self> {
        let sink = Self(Arc::new(Shared { state: Mutex::default(), changed: Condvar::new(), dropped }));
        let shared = sink.0.clone();
        thread::Builder::new().name("log".into()).spawn(move || {
            let mut batch = Vec::new();
            loop {
                shared.next_batch(&mut batch);
                if output.write_all(&batch).and_then(|()| output.flush()).is_err() {
                    shared.dropped.inc_by(batch.iter().filter(|byte| **byte == b'\n').count() as u64);
                }
                batch.clear();
                thread::sleep(PAUSE);
            }
        })?;
        Ok(sink)
    }

    /// Takes whole lines, or none of them. Says which.
    pub fn send(&self, lines: &[u8]) -> bool {
        let mut state = self.0.lock();
        if state.backlog.len() + lines.len() > LARGEST_BACKLOG {
            self.0.dropped.inc();
            return false;
        }
        state.backlog.extend_from_slice(lines);
        if !std::mem::replace(&mut state.is_writing, true) {
            self.0.changed.notify_all();
        }
        true
    }

    /// Waits for the backlog to be written, but not for a reader that has stalled.
    pub fn finish(&self) {
        drop(
            self.0
                .changed
                .wait_timeout_while(self.0.lock(), Duration::from_secs(2), |state| state.is_writing),
        );
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_batch(&self, batch: &mut Vec<u8>) {
        let mut state = self.lock();
        if state.backlog.is_empty() {
            state.is_writing = false;
            self.changed.notify_all();
            state = self
                .changed
                .wait_while(state, |state| state.backlog.is_empty())
                .unwrap_or_else(PoisonError::into_inner);
        }
        std::mem::swap(&mut state.backlog, batch);
    }
}

/// For `tracing`, which writes each event in one call.
impl Write for Sink {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        self.send(lines);
        Ok(lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
