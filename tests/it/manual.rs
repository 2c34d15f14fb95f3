//! The manual says what is so.

use std::fs;
use std::path::{Path, PathBuf};

use crate::command::{Ran, assert_has, isel};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The files that make doctests of pages.
const LISTS: [&str; 2] =
    [include_str!("../../src/manual.rs"), include_str!("../../examples/riscv/src/lib.rs")];

fn pages_in(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { pages_in(&path) } else { vec![path] }).collect()
}

#[test]
fn all_rust_code_is_a_doctest() {
    for page in pages_in(&Path::new(ROOT).join("docs")) {
        let (name, text) = (page.strip_prefix(ROOT).unwrap(), fs::read_to_string(&page).unwrap());
        let is_listed = LISTS.iter().any(|list| list.contains(&format!("{name:?}")));
        assert!(is_listed || !text.contains("```rust"), "add {name:?} to src/manual.rs");
        assert!(!text.contains("```rust,ignore"), "{name:?} has code that is not compiled");
    }
}

#[test]
fn the_readmes_example_prints_what_it_says() {
    let readme = include_str!("../../README.md");
    let line = readme.lines().find_map(|line| line.strip_prefix("cargo run -q -- ")).unwrap();
    let shown = readme.lines().find(|line| line.starts_with("%sum")).unwrap();
    assert_has(&Ran::of(&mut isel(ROOT, line.split('#').next().unwrap())).output(), &[shown]);
}
