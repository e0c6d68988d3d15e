//! Costly things that the cells of an experiment can share.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::game::Contest;

/// How many values are kept. A sweep over terrain makes a pool of layouts for every cell, and must not hold them all.
const CAPACITY: usize = 12;
const CONTESTS: usize = 4;

/// Values kept by type and key, the least recently used dropped first.
#[derive(Default)]
pub struct Cache {
    values: Mutex<VecDeque<(String, Arc<dyn Any + Send + Sync>)>>,
    contests: Mutex<VecDeque<Arc<dyn Contest>>>,
}

impl Cache {
    /// Keeps the last few contests that were checked, so that a small run sets each up only once.
    pub(crate) fn hold(&self, contest: Box<dyn Contest>) -> Weak<dyn Contest> {
        let mut held = self.contests.lock().unwrap_or_else(PoisonError::into_inner);
        held.truncate(CONTESTS - 1);
        held.push_front(contest.into());
        Arc::downgrade(&held[0])
    }

    /// The `T` kept under `key`, or else what `build` makes. The key must spell out all that the value depends on.
    ///
    /// The cache is locked while `build` runs, so `build` must not use it.
    pub fn get_or_try<T: Any + Send + Sync, E>(
        &self,
        key: &str,
        build: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let mut kept = self.values.lock().unwrap_or_else(PoisonError::into_inner);
        let place = kept.iter().position(|(name, value)| name == key && value.is::<T>());
        let entry = match place.and_then(|place| kept.remove(place)) {
            Some(entry) => entry,
            None => (key.to_owned(), Arc::new(build()?) as _),
        };
        let value = Arc::clone(&entry.1);
        kept.push_front(entry);
        kept.truncate(CAPACITY);
        Ok(value.downcast().expect("the entry was chosen by its type"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_built_once_until_newer_ones_push_it_out() {
        let cache = Cache::default();
        let get = |key: &str, value: usize| *cache.get_or_try(key, || Ok::<_, ()>(value)).unwrap();
        assert_eq!((get("a", 1), get("a", 2)), (1, 1));
        assert_eq!(*cache.get_or_try("a", || Ok::<_, ()>('x')).unwrap(), 'x');
        for other in 0..CAPACITY {
            assert_eq!(get(&other.to_string(), other), other);
        }
        assert_eq!(get("a", 3), 3);
    }
}
