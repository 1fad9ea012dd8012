//! A short memory for answers that many reviews want.

use std::{
    borrow::Borrow,
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use crate::cluster::Error;

/// A change that lands this long before an apply could as well have landed just after it.
const REMEMBER_FOR: Duration = Duration::from_secs(5);
const MOST_REMEMBERED: usize = 256;

/// Answers that are kept for [`REMEMBER_FOR`]. Callers who want the same one share a single fetch.
pub struct Recent<K, V>(Mutex<HashMap<K, (Instant, Shared<V>)>>);

type Shared<V> = Arc<tokio::sync::OnceCell<V>>;

impl<K: Hash + Eq + Clone, V: Clone> Recent<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn cell(&self, key: &K) -> Shared<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cell)) = entries.get(key).filter(|(since, _)| since.elapsed() < REMEMBER_FOR) {
            return cell.clone();
        }
        entries.retain(|_, (since, _)| since.elapsed() < REMEMBER_FOR);
        let cell = Arc::default();
        if entries.len() < MOST_REMEMBERED {
            entries.insert(key.clone(), (Instant::now(), Arc::clone(&cell)));
        }
        cell
    }

    pub async fn get(&self, key: &K, fetch: impl Future<Output = Result<V, Error>>) -> Result<V, Error> {
        self.cell(key).get_or_try_init(|| fetch).await.cloned()
    }

    pub fn forget<Q: Hash + Eq + ?Sized>(&self, key: &Q)
    where
        K: Borrow<Q>,
    {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(key);
    }
}
