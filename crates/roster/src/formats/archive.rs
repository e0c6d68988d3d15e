//! Zipped rosters: BattleScribe's `.rosz` and Excel's `.xlsx`.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{Data, Reader, Xlsx, XlsxError};
use watchsim_settings::{Fault, MAX_FILE_BYTES, decode};
use zip::ZipArchive;

use super::markup::Line;
use super::{MOST_LIST_BYTES, battlescribe, read_rows, sheet};
use crate::phrase::tidy;
use crate::roster::Roster;
use crate::tree::Tree;

fn damaged(cause: impl ToString) -> Fault {
    Fault::unplaced(format!("the file is damaged: {}", tidy(&cause.to_string())), "save it again")
}

pub(super) fn read(roster: &mut Roster, bytes: &[u8]) -> Result<(), Fault> {
    let files = unzip(bytes)?;
    if files.iter().any(|(name, _)| name.ends_with("workbook.xml")) {
        return workbook(roster, bytes);
    }
    let mut rosters = files.iter().filter(|(name, _)| name.ends_with(".ros") && !name.starts_with("__macosx"));
    let (Some((_, only)), None) = (rosters.next(), rosters.next()) else {
        let cause = "the archive is no .xlsx workbook, and does not hold exactly one .ros roster";
        return Err(Fault::unplaced(cause, "unpack it, or save it as .xlsx or CSV"));
    };
    battlescribe::read(&Tree::of_xml(&roster.file, &decode(only)?)?, roster);
    Ok(())
}

/// The limit is on the bytes that come out, as the sizes that an archive declares may be false.
fn unzip(bytes: &[u8]) -> Result<Vec<(String, Vec<u8>)>, Fault> {
    let too_large =
        || Fault::unplaced("unzipped, the file is larger than the limit of 8 MB", "keep only the roster in it");
    if bytes.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut files, mut room) = (Vec::new(), MAX_FILE_BYTES);
    for at in 0..archive.len() {
        let file = archive.by_index(at).map_err(damaged)?;
        let (name, mut content) = (String::from_utf8_lossy(file.name_raw()).to_lowercase(), Vec::new());
        file.take(room as u64 + 1).read_to_end(&mut content).map_err(damaged)?;
        room = room.checked_sub(content.len()).ok_or_else(too_large)?;
        files.push((name, content));
    }
    Ok(files)
}

fn workbook(roster: &mut Roster, bytes: &[u8]) -> Result<(), Fault> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut first: Option<String> = None;
    for name in workbook.sheet_names().into_iter().take(100) {
        let rows = match rows(&mut workbook, &name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            rows => rows.map_err(damaged)?,
        };
        match &first {
            _ if rows.is_empty() => {}
            _ if !sheet::has_headings(&rows, roster.vocabulary) => {
                roster.leave_unread(0, format!("the sheet `{}`", tidy(&name)))
            }
            Some(first) => roster.leave_unread(0, format!("the sheet `{}`, which comes after `{first}`,", tidy(&name))),
            None => {
                read_rows(&rows, roster)?;
                first = Some(tidy(&name));
            }
        }
    }
    first.map(drop).ok_or_else(sheet::not_a_roster)
}

/// Cell by cell, as a whole range with one stray cell in a far corner would fill the memory.
fn rows(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Vec<Line>, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(name)?;
    let mut rows = BTreeMap::<usize, Vec<String>>::new();
    let mut bytes = 0;
    // Many cells can share one long text, so the sheet is read no further than its limits.
    while let Some(cell) = reader.next_cell()?.filter(|_| bytes <= MOST_LIST_BYTES && rows.len() <= sheet::MOST_ROWS) {
        let (row, column) = cell.get_position();
        let text: String = Data::from(cell.get_value().clone()).to_string();
        if !text.is_empty() && (column as usize) < sheet::MOST_COLUMNS {
            bytes += text.len();
            let cells = rows.entry(row as usize + 1).or_default();
            cells.resize(cells.len().max(column as usize + 1), String::new());
            cells[column as usize] = text;
        }
    }
    let mut above = 0;
    Ok(rows
        .into_iter()
        .map(|(number, cells)| sheet::row(number, std::mem::replace(&mut above, number), cells))
        .collect())
}
