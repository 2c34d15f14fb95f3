//! The files that `tools/corpus` has built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn corpus() -> PathBuf {
    let default = || env::home_dir().unwrap().join(".cache/isel-corpus");
    env::var_os("ISEL_CORPUS").map_or_else(default, PathBuf::from)
}

/// The files under `folder` whose names end in `ending`, by the rest of their names.
pub fn find_files(folder: &Path, ending: &str) -> BTreeMap<String, PathBuf> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.unwrap().path();
        match path.file_name().unwrap().to_str().and_then(|name| name.strip_suffix(ending)) {
            Some(name) => drop(found.insert(name.into(), path.clone())),
            None if path.is_dir() => found.extend(find_files(&path, ending)),
            None => {}
        }
    }
    found
}
