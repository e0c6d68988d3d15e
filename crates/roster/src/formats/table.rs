//! A table within a list or a sheet: its row of headings, and what the cells below mean.

use watchsim_warriors::Stat;

use super::markup::Line;
use crate::field::{Field, yes_or_no};
use crate::phrase::{brackets, is_price, key, split, tidy, whole};
use crate::roster::{Entry, Roster};
use crate::status::Status;
use crate::vocabulary::Vocabulary;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Field(Field),
    /// Its heading is an item, and its cells say how many.
    Item,
    /// It lists what the warband has in store, or means to buy, and has nothing to do with the row.
    OutOfPlay,
    Unknown,
}

pub(super) struct Table {
    columns: Vec<(String, Column)>,
}

fn is_blank(cell: &str) -> bool {
    split(cell, &[]).is_empty() || !cell.contains(|it: char| it.is_alphanumeric() || "✓✔☑†✝".contains(it))
}

impl Table {
    /// `None` unless the cells are headings.
    pub(super) fn headed(cells: &[String], words: &Vocabulary) -> Option<Self> {
        let is_nobody_named = cells.iter().filter_map(|cell| Field::named(cell)).all(|field| !field.identifies())
            && cells.iter().any(|cell| Field::named(cell) == Some(Field::Count));
        let column = |cell: &String| match Field::named(cell) {
            _ if std::ptr::eq(cell, &cells[0]) && cell.is_empty() && is_nobody_named => Column::Field(Field::Who),
            _ if cell == "#" || key(cell) == "nr" => Column::Field(Field::Count),
            _ if cell.trim_end_matches(':').contains(':') => Column::Unknown,
            Some(Field::Hero | Field::Hired)
                if cells.iter().all(|it| !matches!(Field::named(it), Some(Field::Name | Field::Who)))
                    && cell == &cells[0] =>
            {
                Column::Field(Field::Who)
            }
            Some(field) => Column::Field(field),
            None if words.catalogue.gear(&brackets(cell).0).is_some() => Column::Item,
            None if matches!(Status::of_heading(cell), Some(Status::Stored | Status::Planned)) => Column::OutOfPlay,
            None => Column::Unknown,
        };
        if cells.iter().filter(|cell| Field::named(cell).is_some()).count() < 2 {
            return None;
        }
        let table = Self { columns: cells.iter().map(|cell| (cell.clone(), column(cell))).collect() };
        let count = |test: fn(Field) -> bool| {
            table.columns.iter().filter(|(_, it)| matches!(*it, Column::Field(field) if test(field))).count()
        };
        let (who, stats) = (count(Field::identifies), count(|it| matches!(it, Field::Stat(_))));
        let (items, numbers) = (
            count(|it| matches!(it, Field::Items(_))),
            count(|it| matches!(it, Field::Price | Field::Idle | Field::Count | Field::Experience)),
        );
        let unknown = table.columns.iter().filter(|(heading, it)| *it == Column::Unknown && !is_blank(heading)).count();
        let is_whole = stats > 2
            || who > 0 && items + numbers > 0
            || items > 0 && numbers > 0
            || who > 1 && count(|it| it == Field::Name) > 0;
        let has_values = cells.iter().any(|cell| whole(cell).is_some()) && who + items + stats < 4;
        (is_whole && !has_values && (unknown <= count(|_| true) || who > 0 && items > 0)).then_some(table)
    }

    /// Whether it says who each warrior is and what he carries.
    pub(super) fn is_a_roster(&self) -> bool {
        let items = self.columns.iter().filter(|(_, column)| *column == Column::Item).count();
        self.names_warriors()
            && (items > 1 || self.columns.iter().any(|(_, it)| *it == Column::Field(Field::Items("gear"))))
    }

    pub(super) fn names_warriors(&self) -> bool {
        self.columns.iter().any(|(_, column)| matches!(column, Column::Field(field) if field.identifies()))
    }

    /// A column headed `#` or "No." may only number the rows `below`.
    pub(super) fn tell_numbering_from_counts(&mut self, line: usize, below: &[Line], roster: &mut Roster) {
        let may_number = |heading: &str| heading == "#" || ["no", "nr", "number", "num"].contains(&&*key(heading));
        let has_count =
            self.columns.iter().any(|(heading, it)| *it == Column::Field(Field::Count) && !may_number(heading));
        for (at, (heading, column)) in self.columns.iter_mut().enumerate().filter(|(_, it)| may_number(&it.0)) {
            let rows = below.iter().take_while(|row| row.cells.len() > 1 && row.cells.get(at) != Some(heading));
            let numbers: Vec<usize> = rows.filter_map(|row| whole(row.whole_cells.get(at)?)).collect();
            let runs_on = numbers.len() > 1
                && numbers.windows(2).all(|pair| pair[1] == pair[0].saturating_add(1))
                && (numbers[0] == 1 || numbers.len() > 2);
            if runs_on && !has_count {
                roster.note(
                    line,
                    format!("took the column `{}` for the rows' numbers; call it `Count` if it is one", tidy(heading)),
                );
            }
            (*heading, *column) = if runs_on || has_count {
                ("id".to_owned(), Column::Field(Field::Idle))
            } else {
                ("count".to_owned(), *column)
            };
        }
    }

    /// The cells that say who a row's warrior is.
    pub(super) fn who<'a>(&self, cells: &'a [String]) -> Vec<&'a str> {
        let is_who = |column: &Column| matches!(column, Column::Field(field) if field.identifies());
        self.columns
            .iter()
            .zip(cells)
            .filter(|((_, column), cell)| is_who(column) && !is_blank(cell))
            .map(|(_, cell)| cell.as_str())
            .collect()
    }

    /// The row without any side table.
    pub(super) fn own_cells(&self, cells: &[String]) -> Vec<String> {
        let is_own = |at: usize| self.columns.get(at).is_none_or(|(_, column)| *column != Column::OutOfPlay);
        cells.iter().enumerate().map(|(at, cell)| if is_own(at) { cell.clone() } else { String::new() }).collect()
    }

    /// Gives `entry` a row. One that `goes_on` about him does not say again who he is, and its count is its item's.
    pub(super) fn fill(&self, roster: &mut Roster, entry: &mut Entry, line: usize, cells: &[String], goes_on: bool) {
        let unheaded = (String::new(), Column::Unknown);
        let column = |at: usize| self.columns.get(at).unwrap_or(&unheaded);
        let mut order: Vec<usize> = (0..cells.len()).filter(|&at| !is_blank(&cells[at])).collect();
        order.sort_by_key(
            |&at| if let Column::Field(field) = column(at).1 { field.order() } else { Field::Idle.order() },
        );
        let (first_item, mut quantity) = (entry.items.len(), None);
        for at in order {
            let ((heading, column), cell) = (column(at), &cells[at]);
            match *column {
                Column::Field(field) if goes_on && field.identifies() => {
                    if roster.vocabulary.is_like_item(cell) && roster.vocabulary.unit(cell).is_none() {
                        roster.add_items(entry, line, "gear", cell);
                    }
                }
                Column::Field(Field::Count)
                    if goes_on && whole(cell).is_some() && (entry.count.is_some() || !self.has_stats()) =>
                {
                    quantity = whole(cell)
                }
                Column::Field(Field::Who) => roster.fill(entry, line, "who", cell),
                Column::Field(_) => roster.fill(entry, line, heading, cell),
                Column::Item => match (yes_or_no(cell), whole(cell)) {
                    (Some(false), _) => {}
                    (_, Some(count))
                        if roster
                            .vocabulary
                            .catalogue
                            .gear(&brackets(heading).0)
                            .is_none_or(|it| it.cost as usize != count || count < 3) =>
                    {
                        roster.add_items(entry, line, "gear", &format!("{count}x {}", brackets(heading).0));
                    }
                    (Some(true), _) => roster.add_items(entry, line, "gear", &brackets(heading).0),
                    (None, _) => roster.leave_unread(line, format!("`{}` under `{}`", tidy(cell), tidy(heading))),
                },
                Column::OutOfPlay => {}
                Column::Unknown if !heading.is_empty() => roster.fill(entry, line, heading, cell),
                Column::Unknown
                    if is_price(cell)
                        || whole(cell).is_some_and(|number| number > crate::headline::LARGEST_GROUP || at == 0) => {}
                Column::Unknown if crate::field::rank_named(cell).is_some() => roster.fill(entry, line, "rank", cell),
                // Gear that has lost its quotes spills into the cells after it.
                Column::Unknown
                    if at >= self.columns.len()
                        && roster.vocabulary.is_item(cell)
                        && self
                            .columns
                            .last()
                            .is_some_and(|it| matches!(it.1, Column::Field(Field::Items(_) | Field::Notes))) =>
                {
                    roster.note(
                        line,
                        format!("gave `{}` the `{}` that has spilt past the last column", entry.label(), tidy(cell)),
                    );
                    roster.add_items(entry, line, "gear", cell);
                }
                Column::Unknown => roster.leave_unread(line, format!("`{}`, which has no heading,", tidy(cell))),
            }
        }
        match (quantity.filter(|&count| count != 1 && Some(count) != entry.count), &mut entry.items[first_item..]) {
            (Some(count), [item]) => item.count = Some(count),
            (Some(count), _) => roster.leave_unread(line, format!("the count {count}")),
            (None, _) => {}
        }
    }

    fn has_stats(&self) -> bool {
        self.columns.iter().any(|(_, column)| *column == Column::Field(Field::Stat(Stat::Ws)))
    }
}
