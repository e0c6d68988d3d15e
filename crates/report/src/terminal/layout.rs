//! Paragraphs and aligned columns.

use comfy_table::{CellAlignment, presets};

const WIDTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Right,
}

/// Users' text must not move the cursor or recolour the terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Rows in indented columns. A column with no alignment given is left-aligned.
pub fn aligned(rows: impl IntoIterator<Item = Vec<String>>, alignments: &[Alignment]) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (place, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if alignments.get(place) == Some(&Alignment::Right) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// Text broken at spaces. Its first line is indented by `first` spaces, and the others by `rest`.
pub fn paragraph(text: &str, first: usize, rest: usize) -> String {
    let mut lines = vec![" ".repeat(first)];
    for word in printable(text).split_whitespace() {
        let line = lines.last_mut().expect("there is a first line");
        match line.trim().is_empty() {
            true => line.push_str(word),
            false if line.chars().count() + word.chars().count() < WIDTH => line.extend([" ", word]),
            false => lines.push(" ".repeat(rest) + word),
        }
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_control_characters_are_dropped() {
        let rows = [["a\u{1b}[2J", "1"], ["b", "100"]].map(|row| row.map(str::to_owned).to_vec());
        assert_eq!(aligned(rows, &[Alignment::Left, Alignment::Right]), "  a [2J    1\n  b      100\n");
    }

    #[test]
    fn a_paragraph_keeps_every_word_within_the_width() {
        let text = paragraph(&"word ".repeat(50), 0, 2);
        assert_eq!(text.split_whitespace().count(), 50);
        assert!(text.lines().all(|line| line.len() <= WIDTH) && text.lines().count() == 3);
    }
}
