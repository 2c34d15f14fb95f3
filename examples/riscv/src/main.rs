//! Selects the MIR on standard input.

use std::error::Error;
use std::io::{Write, read_to_string, stdin, stdout};

fn main() -> Result<(), Box<dyn Error>> {
    let selected = isel_riscv::driver()?.select(&read_to_string(stdin())?);
    Ok(stdout().write_all(selected.map_err(|error| error.to_string())?.as_bytes())?)
}
