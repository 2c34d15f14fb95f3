//! The `isel` command.

fn main() {}
