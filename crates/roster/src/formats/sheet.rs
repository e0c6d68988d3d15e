//! A sheet with a row for each warrior or group, as CSV.

use watchsim_settings::Fault;

use super::markup::Line;
use super::table::Table;
use crate::field::Field;
use crate::vocabulary::Vocabulary;

/// A sheet to fill in.
pub const TEMPLATE: &str = "\
Warband,Name,Type,Count,Gear,Skills,Spells,Injuries,Experience,Rank,M,WS,BS,S,T,W,I,A,Ld
Reikland,Greta,Captain,1,\"sword, pistol, helmet\",Step Aside,,,22,,,5,,,,,,,
,,Champion,2,\"axe, shield\",,,,,,,,,,,,,,
,,Marksman,3,long bow,,,,,,,,,,,,,,
,,Warrior,4,\"mace, mace\",,,,,,,,,,,,,,
";

pub(super) const MOST_ROWS: usize = 10_000;
pub(super) const MOST_COLUMNS: usize = 256;
/// The headings are among so many of the first rows.
const MOST_ABOVE_HEADINGS: usize = 100;
const SEPARATORS: [u8; 3] = *b",;\t";

pub(super) fn not_a_roster() -> Fault {
    let cause =
        "the sheet has no row of headings with both `Type` and `Gear`, so it does not say what each warrior carries";
    let remedy = "give each warrior or group a row, as in the sheet that `watchsim new warband mine.csv` writes";
    Fault::unplaced(cause, remedy)
}

/// Whether a text without the right headings is a sheet all the same, and so no list.
pub(super) fn is_like(file: &str, text: &str) -> bool {
    let is_heading = |line: &str| {
        line.split([',', ';', '\t'])
            .take(MOST_COLUMNS)
            .filter(|cell| {
                !cell.contains(':')
                    && Field::named(cell).is_some_and(|field| !matches!(field, Field::Price | Field::Idle))
            })
            .count()
            > 1
    };
    [".csv", ".tsv"].iter().any(|extension| file.to_lowercase().ends_with(extension))
        || text.lines().take(1).any(|line| is_heading(line) || line.contains(",,,") || line.contains(";;;"))
}

/// `above` is the number of the last row that had anything in it.
pub(super) fn row(number: usize, above: usize, mut cells: Vec<String>) -> Line {
    cells.resize(cells.len().max(2), String::new());
    Line { number, follows_a_gap: number > above + 1, whole_cells: cells.clone(), cells, ..Line::default() }
}

pub(super) fn has_headings<'a>(rows: impl IntoIterator<Item = &'a Line>, words: &Vocabulary) -> bool {
    let mut tables = rows.into_iter().take(MOST_ABOVE_HEADINGS).filter_map(|row| Table::headed(&row.cells, words));
    tables.any(|table| table.is_a_roster())
}

/// The rows, split at whichever separator gives a row of headings, up to one more than the limit.
pub(super) fn rows(text: &str, words: &Vocabulary) -> Option<Vec<Line>> {
    let split = |separator: u8, most: usize| {
        let mut format = csv::ReaderBuilder::new();
        let reader = format.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
        let mut above = 0;
        let row = |record: csv::StringRecord| {
            // A record's position is that of the empty lines before it.
            let position = record.position()?;
            let skipped = text.bytes().skip(position.byte() as usize).take_while(|&byte| byte == b'\n').count();
            let number = position.line() as usize + skipped;
            let cells: Vec<String> =
                record.iter().take(MOST_COLUMNS).map(|cell| cell.replace("**", "").trim().to_owned()).collect();
            let is_filled = cells.iter().any(|cell| !cell.is_empty()) && !cells[0].starts_with("sep=");
            is_filled.then(|| {
                row(number, std::mem::replace(&mut above, number + record.as_slice().matches('\n').count()), cells)
            })
        };
        reader.into_records().flatten().take(10 * most).filter_map(row).take(most).collect::<Vec<Line>>()
    };
    let is_markdown = |row: &Line| row.cells[0].starts_with('|');
    let fits = |&separator: &u8| {
        has_headings(split(separator, MOST_ABOVE_HEADINGS).iter().filter(|row| !is_markdown(row)), words)
    };
    let upright = SEPARATORS.into_iter().find(fits).map(|separator| split(separator, MOST_ROWS + 1));
    upright.or_else(|| SEPARATORS.into_iter().find_map(|it| turned(&split(it, MOST_ABOVE_HEADINGS), words)))
}

/// A sheet with its headings down the first column and a column for each warrior, as one with a row for each. Those
/// all have the line of the first heading.
fn turned(rows: &[Line], words: &Vocabulary) -> Option<Vec<Line>> {
    let start = rows.iter().position(|row| Field::named(&row.cells[0]).is_some_and(Field::identifies))?;
    let length = 1 + rows[start + 1..].iter().take_while(|row| !row.follows_a_gap).count();
    let (block, number) = (&rows[start..start + length], rows[start].number);
    let column = |at: usize| block.iter().map(|row| row.cells.get(at).cloned().unwrap_or_default()).collect();
    let width = block.iter().map(|row| row.cells.len()).max()?;
    let columns: Vec<Line> = (0..width).map(|at| row(number, number, column(at))).collect();
    let is_whole = rows.len() < MOST_ABOVE_HEADINGS && has_headings(&columns[..1], words);
    is_whole.then(|| [&rows[..start], &columns, &rows[start + length..]].concat())
}
