//! One reader for each format, and the choice between them, which goes by content: real files lack extensions.

mod archive;
mod battlescribe;
mod battlescribe_text;
mod list;
mod markup;
mod records;
mod sections;
mod sheet;
mod table;

use watchsim_settings::{Fault, Source, Table, decode};

use crate::phrase::key;
use crate::roster::Roster;
use crate::status::Status;
use crate::tree::Tree;
pub use sheet::TEMPLATE;

const OLD_EXCEL: &[u8] = &[0xD0, 0xCF, 0x11, 0xE0];
/// Of any text: BattleScribe's XML has the most.
const MOST_LINES: usize = 100_000;
/// Of any text but JSON and XML, which programs write.
const MOST_TYPED_BYTES: usize = 512 << 10;
/// Of a list, and of the cells of a sheet. Every phrase of those is compared with every name.
const MOST_LIST_LINES: usize = 2000;
const MOST_LIST_BYTES: usize = 256 << 10;

/// Whether these are the bytes of a player's roster, and not of a warband file.
pub fn is_roster(file: &str, bytes: &[u8]) -> bool {
    let is_ours = |line: &str| {
        let line = line.trim();
        line.starts_with("[[") && key(line).starts_with("warrior")
            || line.split_once('=').is_some_and(|(name, _)| ["list", "warrior", "format"].contains(&&*key(name)))
    };
    let is_toml = |text: String| {
        text.lines().take(MOST_LINES).any(is_ours)
            || text.lines().take(50).any(|line| line.contains(" = "))
                && Table::parse(&Source::new(file, text)).is_ok_and(|table| !table.entries.is_empty())
    };
    !file.to_lowercase().ends_with(".toml") && !decode(bytes).is_ok_and(is_toml)
}

fn too_long(limit: String) -> Fault {
    Fault::unplaced(format!("the file has more than the limit of {limit}"), "keep only the roster in it")
}

/// Blanks the fences of a Markdown code block and any `//` lines, which would hide what the format is.
fn without_remarks(text: &str, roster: &mut Roster) -> String {
    let kept = (1..).zip(text.split('\n')).map(|(number, line)| match line.trim_start() {
        remark if remark.starts_with("//") => {
            roster.leave_unread(number, format!("the comment `{}`", crate::phrase::tidy(&remark[2..])));
            ""
        }
        fence if fence.starts_with("```") => "",
        _ => line,
    });
    kept.collect::<Vec<_>>().join("\n")
}

pub(crate) fn read(roster: &mut Roster, bytes: &[u8]) -> Result<(), Fault> {
    if bytes.starts_with(b"PK\x03\x04") {
        return archive::read(roster, bytes);
    }
    if bytes.starts_with(OLD_EXCEL) || bytes.starts_with(b"%PDF") {
        let cause = "PDF files, old Excel files and locked workbooks are not read";
        return Err(Fault::unplaced(cause, "save the roster as .xlsx, CSV or text"));
    }
    let text = decode(bytes)?;
    if text.lines().nth(MOST_LINES).is_some() {
        return Err(too_long(format!("{MOST_LINES} lines")));
    }
    if text.len() > MOST_TYPED_BYTES && !text.trim_start_matches(['\u{feff}', ' ', '\n']).starts_with(['<', '{', '[']) {
        return Err(too_long(format!("{} KB for a list, a sheet or YAML", MOST_TYPED_BYTES >> 10)));
    }
    let text = &without_remarks(text.trim_start_matches('\u{feff}'), roster).replace('\u{a0}', " ");
    let mut letters = text.chars().filter(|letter| !letter.is_whitespace());
    let is_html = || {
        pattern!(r"^\s*<(?:!--|s>|del>|b>|p>|div|details)").is_match(text.get(..100).unwrap_or(text))
            && !text.contains("<roster")
    };
    match (letters.next(), letters.next()) {
        (Some('<'), _) if !is_html() => battlescribe::read(&Tree::of_xml(&roster.file, text)?, roster),
        (Some('{'), _) | (Some('['), Some('{' | '['))
            if !text.trim_start().starts_with("[[") || text.trim_end().ends_with("]]") =>
        {
            match Tree::of_json(&roster.file, text)? {
                tree if tree.get(&["roster"]).unwrap_or(&tree).get(&["forces"]).is_some() => {
                    battlescribe::read(&tree, roster)
                }
                tree => records::read(&tree, roster),
            }
        }
        _ if text.len() > MOST_TYPED_BYTES => return Err(too_long(format!("{} KB for a list", MOST_LIST_BYTES >> 10))),
        _ if records::is_toolheim(text) && !text.contains("**") => {
            read_yaml(text, &Tree::of_yaml(&roster.file, text)?, roster)
        }
        _ => match sheet::rows(text, roster.vocabulary) {
            Some(rows) => read_rows(&rows, roster)?,
            None if sheet::is_like(&roster.file, text) && !battlescribe_text::is_like(text) => {
                return Err(sheet::not_a_roster());
            }
            None => read_text(text, roster)?,
        },
    }
    Ok(())
}

/// YAML's parser drops comments, and a player may have noted a death in one.
fn read_yaml(text: &str, tree: &Tree, roster: &mut Roster) {
    records::read(tree, roster);
    let comments = (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, line.split_once(" #").map(|it| it.1).or(line.strip_prefix('#'))?)));
    for (number, comment) in comments.take(MOST_LIST_LINES).filter(|(_, comment)| Status::is_hinted(comment)) {
        roster.leave_unread(number, format!("the comment `{}`", crate::phrase::tidy(comment)));
    }
}

fn read_rows(rows: &[markup::Line], roster: &mut Roster) -> Result<(), Fault> {
    if rows.len() > sheet::MOST_ROWS {
        return Err(too_long(format!("{} rows", sheet::MOST_ROWS)));
    } else if rows.iter().flat_map(|row| &row.cells).map(String::len).sum::<usize>() > MOST_LIST_BYTES {
        return Err(too_long(format!("{} KB in its cells", MOST_LIST_BYTES >> 10)));
    }
    list::read(rows, roster);
    Ok(())
}

fn read_text(text: &str, roster: &mut Roster) -> Result<(), Fault> {
    if text.len() > MOST_LIST_BYTES
        || text.lines().filter(|line| !line.trim().is_empty()).nth(MOST_LIST_LINES).is_some()
    {
        return Err(too_long(format!("{MOST_LIST_LINES} lines or {} KB for a list", MOST_LIST_BYTES >> 10)));
    }
    if battlescribe_text::is_like(text) {
        let tree = battlescribe_text::tree(text, roster);
        battlescribe::read(&tree, roster);
        return Ok(());
    }
    // Many a list is YAML by chance, so it is read as such only if that finds its warriors.
    let is_markdown = text.lines().any(|line| line.starts_with("## "));
    let is_named_so = pattern!(r"(?i)\.ya?ml$").is_match(&roster.file);
    let yaml = ((is_named_so || records::may_be_yaml(text)) && !is_markdown).then(|| Tree::of_yaml(&roster.file, text));
    if let Some(Ok(tree)) = &yaml {
        let mut as_yaml = roster.clone();
        read_yaml(text, tree, &mut as_yaml);
        if !as_yaml.entries.is_empty() {
            *roster = as_yaml;
            return Ok(());
        }
    }
    list::read(&markup::lines(text), roster);
    match yaml {
        Some(Err(fault)) if is_named_so && !roster.unread.is_empty() => Err(fault),
        _ => Ok(()),
    }
}
