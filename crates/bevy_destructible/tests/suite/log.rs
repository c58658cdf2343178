//! Reading what the plugin logs.

use std::sync::{Arc, Mutex};

use bevy::log::tracing::field::Field;
use bevy::log::tracing::{Dispatch, Event, Subscriber, dispatcher};
use bevy::log::tracing_subscriber::layer::{Context, SubscriberExt};
use bevy::log::tracing_subscriber::{Layer, Registry};

struct Log(Arc<Mutex<Vec<String>>>);

impl<S: Subscriber> Layer<S> for Log {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| {
            self.0.lock().unwrap().push(format!("{value:?}"));
        });
    }
}

/// What `work` logs on this thread.
fn logged(work: impl FnOnce()) -> Vec<String> {
    // While there is only one, other tests' threads decide which messages are wanted.
    let _second = Dispatch::new(Registry::default());
    let lines = Arc::new(Mutex::new(Vec::new()));
    dispatcher::with_default(&Dispatch::new(Registry::default().with(Log(lines.clone()))), work);
    lines.lock().unwrap().clone()
}

/// How many of the lines that `work` logs have these words.
pub fn times_logged(words: &str, work: impl FnOnce()) -> usize {
    logged(work).iter().filter(|line| line.contains(words)).count()
}
