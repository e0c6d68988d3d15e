//! Rosters in YAML, JSON, XML, CSV and workbooks.

#![no_main]

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Checksums would stop every change to a whole workbook, so only its sheet is fuzzed.
fn workbook(sheet: &[u8]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind: &str, target: &str| {
        format!(r#"<Relationships><Relationship Id="a" Type="{KINDS}/{kind}" Target="{target}"/></Relationships>"#)
    };
    let sheets = format!(r#"<workbook xmlns:r="{KINDS}"><sheets><sheet name="One" r:id="a"/></sheets></workbook>"#);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", sheets.as_bytes()),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml").as_bytes()),
        ("xl/worksheets/sheet1.xml", sheet),
    ] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match bytes.starts_with(b"<worksheet") {
    true => watchsim_fuzz::import(&workbook(bytes)),
    false => watchsim_fuzz::import(bytes),
});
