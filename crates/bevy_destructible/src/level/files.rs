//! The other files that a level's file names.
//!
//! Reading a level is not async, and reading a file may be. So an attempt that lacks files fails and
//! says which; the caller fetches them and tries again.

use std::collections::BTreeMap;

use super::error::LevelLoadError;

/// Files by their paths from the level's folder.
#[derive(Default)]
pub(super) struct Files {
    fetched: BTreeMap<String, Result<Vec<u8>, LevelLoadError>>,
    wanted: Vec<String>,
}

impl Files {
    /// Those that the last attempt lacked. If there are none, its result is final.
    pub fn take_wanted(&mut self) -> Vec<String> {
        std::mem::take(&mut self.wanted)
    }

    pub fn insert(&mut self, path: String, bytes: Result<Vec<u8>, LevelLoadError>) {
        self.fetched.insert(path, bytes);
    }

    /// What `read` makes of each of these files of tilesets.
    #[cfg(feature = "tiled")]
    pub fn read_all<T>(
        &mut self,
        paths: std::collections::BTreeSet<String>,
        read: impl Fn(&str, &[u8]) -> Result<T, LevelLoadError>,
    ) -> Result<BTreeMap<String, T>, LevelLoadError> {
        let fault = |path: &str, cause: LevelLoadError| {
            LevelLoadError::Tileset(Box::new(cause.in_file(path)))
        };
        self.wanted = paths.iter().filter(|it| !self.fetched.contains_key(*it)).cloned().collect();
        if let Some(path) = self.wanted.first() {
            let cause = "only `Level::from_file` and the asset server open other files";
            return Err(fault(path, LevelLoadError::unreadable(cause)));
        }
        let one = |path: String| {
            let bytes = self.fetched[&path].as_deref().map_err(Clone::clone);
            let value =
                bytes.and_then(|bytes| read(&path, bytes)).map_err(|it| fault(&path, it))?;
            Ok((path, value))
        };
        paths.into_iter().map(one).collect()
    }
}
