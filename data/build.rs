//! Embeds every folder of data as a shelf, and rebuilds when a file or a folder is added or changed.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=.");
    let mut shelves = String::from("&[");
    for entry in fs::read_dir(".")? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() && !name.starts_with('.') && !["src", "tests", "target"].contains(&name.as_str()) {
            write!(shelves, "({name:?}, include_dir::include_dir!(\"$CARGO_MANIFEST_DIR/{name}\")),")
                .map_err(io::Error::other)?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR").map_err(io::Error::other)?).join("shelves.rs"), shelves + "]")
}
