//! Lists of who is waiting for what, for analyses that spread a fact from definitions to users.
//!
//! Functions keep no lists of users. An analysis goes through the code once in order, and only
//! what it must look at again, should a value of a cycle change later, is noted here.

use cranelift_entity::{EntityRef, SecondaryMap};

/// A list of `T` for each `K`, linked through one array.
pub(crate) struct Watchers<K: EntityRef, T> {
    /// One more than the index of the newest link, so that 0 is the empty list.
    newest: SecondaryMap<K, u32>,
    links: Vec<(T, u32)>,
}

impl<K: EntityRef, T: Copy> Watchers<K, T> {
    /// Empty lists for `keys` keys.
    pub fn new(keys: usize) -> Self {
        let mut newest = SecondaryMap::new();
        newest.resize(keys);
        Self { newest, links: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, key: K, watcher: T) {
        self.links.push((watcher, self.newest[key]));
        self.newest[key] = self.links.len() as u32;
    }

    #[inline]
    pub fn of(&self, key: K) -> impl Iterator<Item = T> {
        let link = |number: u32| Some(self.links[number.checked_sub(1)? as usize]);
        std::iter::successors(link(self.newest[key]), move |&(_, older)| link(older))
            .map(|(watcher, _)| watcher)
    }
}
